apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: crew
spec:
  replicas: 3
  podManagementPolicy: Parallel
  selector:
    matchLabels: &labels
      app.kubernetes.io/name: groundcrew
  template:
    metadata:
      labels: *labels
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      # Pausing takes seconds, unless a command is busy with a run or there is much to hand in.
      terminationGracePeriodSeconds: 120
      # The pod's users are nobody on the node. Kubernetes unmasks /proc only for such a pod.
      hostUsers: false
      nodeSelector:
        kubernetes.io/os: linux
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        # Or each start would make every private file on the volume writable by the group.
        fsGroupChangePolicy: OnRootMismatch
      containers:
        - name: worker
          image: groundcrew-worker
          command: [tini, --, crew, worker]
          env:
            - name: GROUNDCREW_MACHINE
              valueFrom:
                fieldRef:
                  fieldPath: metadata.name
            - name: XDG_CONFIG_HOME
              value: /config
          # The one secret that agents get. The others are files, which no sandbox shows.
          envFrom:
            - secretRef:
                name: crew-model
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
            # Bubblewrap needs these three. The runtime's own profiles refuse a user namespace and
            # the mounts in it, and the kernel mounts no new /proc while parts of one are masked.
            seccompProfile:
              type: Unconfined
            appArmorProfile:
              type: Unconfined
            procMount: Unmasked
          resources:
            requests:
              cpu: "2"
              memory: 8Gi
              ephemeral-storage: 1Gi
            limits:
              cpu: "4"
              memory: 8Gi
              ephemeral-storage: 4Gi
          startupProbe:
            exec: &health
              command: [crew, worker, --health]
            periodSeconds: 5
            timeoutSeconds: 30
            failureThreshold: 24
          livenessProbe:
            exec: *health
            periodSeconds: 60
            timeoutSeconds: 30
            failureThreshold: 3
          volumeMounts:
            - name: home
              mountPath: /home/crew
            - name: tmp
              mountPath: /tmp
            - name: config
              mountPath: /config
              readOnly: true
            - name: git-login
              mountPath: /secrets/git
              readOnly: true
      volumes:
        - name: tmp
          emptyDir: {}
        - name: config
          projected:
            defaultMode: 0440
            sources:
              - configMap:
                  name: crew-config
                  items:
                    - key: crew.config.jsonc
                      path: groundcrew/crew.config.jsonc
                    - key: gitconfig
                      path: git/config
              - secret:
                  name: crew-tracker
                  items:
                    - key: secrets.env
                      path: groundcrew/secrets.env
        - name: git-login
          secret:
            secretName: crew-git
            defaultMode: 0440
  # It holds the clones, the workspaces and the records, and outlasts the pod and the StatefulSet.
  volumeClaimTemplates:
    - metadata:
        name: home
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests:
            storage: 50Gi
