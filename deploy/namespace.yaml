apiVersion: v1
kind: Namespace
metadata:
  name: groundcrew
  labels:
    # No container is privileged, but the next level forbids what bubblewrap needs.
    # Keep other workloads out of this namespace.
    pod-security.kubernetes.io/enforce: privileged
    pod-security.kubernetes.io/audit: restricted
