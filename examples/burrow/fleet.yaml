# Burrow on Agones. Each server is a world of its own, which lasts as long as its pod.
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: burrow
spec:
  replicas: 2
  template:
    spec:
      ports:
        - name: page # with the tokens and the WebSocket
          portPolicy: Dynamic
          containerPort: 8080
          protocol: TCP
        - name: game # for native clients and WebRTC; the server looks it up by this name
          portPolicy: Dynamic
          containerPort: 8080
          protocol: UDP
      counters:
        players:
          count: 0
          capacity: 100
      template:
        metadata:
          annotations:
            prometheus.io/scrape: "true"
            prometheus.io/port: "9090"
        spec:
          securityContext:
            fsGroup: 65532
          containers:
            - name: burrow
              image: registry.example.com/burrow:latest # where you pushed the Dockerfile's image
              args: ["-seats=100", "-bots=2"]
              resources:
                requests: {cpu: "1", memory: 256Mi}
                limits: {memory: 1Gi}
              volumeMounts:
                - {name: world, mountPath: /data}
          volumes:
            - {name: world, emptyDir: {}}
