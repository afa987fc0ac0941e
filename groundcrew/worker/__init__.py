"""`crew worker`: a watcher for a machine that nobody tends, such as a pod."""
