# From the project's root, after `mvn package -DskipTests`:
#   docker build -f deploy/Dockerfile -t composite-job .
FROM flink:2.2-java17

# For checkpoints, and for definitions and source files, on S3.
RUN mkdir /opt/flink/plugins/s3-fs-hadoop && \
    ln -s /opt/flink/opt/flink-s3-fs-hadoop-*.jar /opt/flink/plugins/s3-fs-hadoop/

COPY --chown=flink:flink job/target/composite-job.jar /opt/flink/usrlib/composite-job.jar
