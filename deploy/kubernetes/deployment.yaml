apiVersion: apps/v1
kind: Deployment
metadata:
  name: bocage
  labels:
    app.kubernetes.io/name: bocage
spec:
  # The autoscaler owns the number of replicas.
  selector:
    matchLabels:
      app.kubernetes.io/name: bocage
  strategy:
    rollingUpdate:
      maxUnavailable: 0
      maxSurge: 25%
  template:
    metadata:
      labels:
        app.kubernetes.io/name: bocage
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "8000"
    spec:
      automountServiceAccountToken: false
      # Or the Service would set BOCAGE_PORT to tcp://..., which is no port.
      enableServiceLinks: false
      # Longer than the notice and the drain together.
      terminationGracePeriodSeconds: 70
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        seccompProfile:
          type: RuntimeDefault
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: bocage
      containers:
        - name: bocage
          # No image is published. Build the Dockerfile, push it, and name it here.
          image: registry.example.com/bocage:your-tag
          ports:
            - name: http
              containerPort: 8000
          env:
            # Time for the cluster to stop sending requests here.
            - name: BOCAGE_NOTICE_SECONDS
              value: "5"
            # As long as a job may take, so that stopping a replica cuts none short.
            - name: BOCAGE_DRAIN_SECONDS
              value: "60"
            # A worker must meet this cap before the pod meets its own, which would end every job in it.
            - name: BOCAGE_MAX_WORKER_BYTES
              value: "1073741824"
            # A pod does not start without this Secret. To need no key, take the variable out.
            - name: BOCAGE_API_KEYS
              valueFrom:
                secretKeyRef:
                  name: bocage
                  key: api-keys
          resources:
            requests:
              cpu: "2"
              memory: 2Gi
            limits:
              # It sets the number of workers too.
              cpu: "2"
              memory: 5Gi
          startupProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 1
            failureThreshold: 120
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 2
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 10
            timeoutSeconds: 5
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: tmp
              mountPath: /tmp
      volumes:
        - name: tmp
          emptyDir:
            medium: Memory
            sizeLimit: 128Mi
