apiVersion: apps/v1
kind: Deployment
metadata:
  name: acrostream-api
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/component: api}
  template:
    metadata:
      labels: {app.kubernetes.io/component: api}
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "8000"
    spec:
      containers:
        - name: acrostream
          args: [acrostream, serve, --port, "8000"]
          resources:
            requests: {cpu: 500m, memory: 1536Mi}
            limits: {memory: 4Gi}
          env:
            - {name: ACROSTREAM_API_KEYS_FILE, value: /secrets/api/keys}
          ports:
            - {name: http, containerPort: 8000}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 5
            failureThreshold: 36
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 20
            timeoutSeconds: 10
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 10
            timeoutSeconds: 5
          # Requests still arrive until the Service has heard that the pod is going.
          lifecycle:
            preStop:
              exec: {command: [sleep, "5"]}
          volumeMounts:
            - {name: api-keys, mountPath: /secrets/api, readOnly: true}
      volumes:
        - name: api-keys
          secret: {secretName: acrostream-api-keys}
---
apiVersion: v1
kind: Service
metadata:
  name: acrostream-api
spec:
  selector: {app.kubernetes.io/component: api}
  ports:
    - {name: http, port: 8000, targetPort: http}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: acrostream-api
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/component: api}
