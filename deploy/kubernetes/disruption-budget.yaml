apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: bocage
  labels:
    app.kubernetes.io/name: bocage
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: bocage
