apiVersion: v1
kind: Service
metadata:
  name: bocage
  labels:
    app.kubernetes.io/name: bocage
spec:
  selector:
    app.kubernetes.io/name: bocage
  ports:
    - name: http
      port: 8000
      targetPort: http
