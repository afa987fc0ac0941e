"""Times whole `crew` processes, as multiples of a bare Python start. See docs/performance.md."""
