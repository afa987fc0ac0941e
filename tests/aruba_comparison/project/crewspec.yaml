packs: [aruba]
