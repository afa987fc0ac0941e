# A fleet of workers: see docs/fleet.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: groundcrew
# Not the namespace, or `kubectl delete -k` would take every worker's volume with it.
resources:
  - statefulset.yaml
images:
  - name: groundcrew-worker
    newName: groundcrew-worker # where you pushed it
    newTag: "1" # a new one for each build
# Its name holds a hash, so a change to either file restarts the workers one at a time.
configMapGenerator:
  - name: crew-config
    files:
      - crew.config.jsonc
      - gitconfig
