# One composite, for the Flink Kubernetes operator. It expects a ConfigMap `composite-workspace` with the
# definition and connections.yaml, and a Secret `composite-secrets` with PGPASSWORD and each ${NAME} of that file.
apiVersion: flink.apache.org/v1beta1
kind: FlinkDeployment
metadata:
  name: customer-totals
spec:
  image: composite-job
  flinkVersion: v2_2
  serviceAccount: flink
  flinkConfiguration:
    taskmanager.numberOfTaskSlots: "2"
    execution.checkpointing.dir: s3://example-bucket/customer-totals/checkpoints
    execution.checkpointing.savepoint-dir: s3://example-bucket/customer-totals/savepoints
    high-availability.type: kubernetes
    high-availability.storageDir: s3://example-bucket/customer-totals/high-availability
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
          # The JobManager needs these too, since it looks at the partitions of source topics.
          envFrom:
            - secretRef: {name: composite-secrets}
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
  job:
    jarURI: local:///opt/flink/usrlib/composite-job.jar
    args:
      - /opt/composite/customer-totals.yaml
      - --store
      - jdbc:postgresql://postgres.example.com/composite?user=composite
    parallelism: 2
    # For one rollout that changes what the table computes, set this to `stateless`.
    upgradeMode: savepoint
