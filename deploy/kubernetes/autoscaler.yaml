apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: bocage
  labels:
    app.kubernetes.io/name: bocage
spec:
  scaleTargetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: bocage
  minReplicas: 2
  maxReplicas: 20
  metrics:
    - type: Resource
      resource:
        name: cpu
        target:
          type: Utilization
          # Under half, since small quests run in the front process, which fills only one of a pod's two cores.
          averageUtilization: 40
