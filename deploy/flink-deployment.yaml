# A workspace, for the Flink Kubernetes operator. It expects a ConfigMap `composite-workspace` with the
# definitions and connections.yaml, and a Secret `composite-secrets` with PGPASSWORD and each ${NAME} of that file.
apiVersion: flink.apache.org/v1beta1
kind: FlinkDeployment
metadata:
  name: composites
spec:
  image: composite-job
  flinkVersion: v2_2
  serviceAccount: flink
  # Raise this to roll out a change to the ConfigMap.
  restartNonce: 1
  flinkConfiguration:
    taskmanager.numberOfTaskSlots: "2"
    execution.checkpointing.dir: s3://example-bucket/composites/checkpoints
    execution.checkpointing.savepoint-dir: s3://example-bucket/composites/savepoints
    high-availability.type: kubernetes
    high-availability.storageDir: s3://example-bucket/composites/high-availability
    metrics.reporter.prometheus.factory.class: org.apache.flink.metrics.prometheus.PrometheusReporterFactory
    metrics.reporter.prometheus.port: "9249"
  podTemplate:
    metadata:
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "9249"
    spec:
      containers:
        - name: flink-main-container
          ports:
            - {name: metrics, containerPort: 9249}
          volumeMounts:
            - {name: workspace, mountPath: /opt/composite, readOnly: true}
      volumes:
        - name: workspace
          configMap: {name: composite-workspace}
  jobManager:
    replicas: 2
    resource: {memory: 1536m, cpu: 0.5}
  taskManager:
    resource: {memory: 4096m, cpu: 2}
    podTemplate:
      spec:
        containers:
          - name: flink-main-container
            envFrom:
              - secretRef: {name: composite-secrets}
  job:
    jarURI: local:///opt/flink/usrlib/composite-job.jar
    args:
      - /opt/composite
      - --store
      - jdbc:postgresql://postgres.example.com/composite?user=composite
    parallelism: 2
    # Under last-state the operator would set a checkpoint interval of five minutes, in place of each `window`.
    upgradeMode: savepoint
