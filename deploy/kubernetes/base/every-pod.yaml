apiVersion: apps/v1
kind: Deployment
metadata:
  name: any
spec:
  template:
    spec:
      # Links would set variables such as ACROSTREAM_API_PORT, which could be taken for settings.
      enableServiceLinks: false
      automountServiceAccountToken: false
      # A worker gives the batch in hand 15 s, then commits and leaves its group.
      terminationGracePeriodSeconds: 45
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      # numba reads its cache only from a folder that it may write to.
      initContainers:
        - name: compiled
          image: acrostream
          command: [cp, -r, /home/acrostream/compiled, /tmp/]
          resources:
            requests: {cpu: 100m, memory: 64Mi}
            limits: {memory: 64Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: scratch, mountPath: /tmp}
      containers:
        - name: acrostream
          image: acrostream
          envFrom:
            - configMapRef: {name: acrostream}
            - secretRef: {name: acrostream, optional: true}
          env:
            - {name: NUMBA_CACHE_DIR, value: /tmp/compiled}
            - {name: ACROSTREAM_CACHE, value: /tmp/cache}
            # Libraries would otherwise start a thread for each of the node's cores.
            - {name: OMP_NUM_THREADS, value: "1"}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: scratch, mountPath: /tmp}
      volumes:
        - {name: scratch, emptyDir: {}}
