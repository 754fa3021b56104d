package dev.composite.servers;

import static java.util.stream.Collectors.joining;

import dev.composite.testkit.Patience;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.flink.configuration.GlobalConfiguration;

/**
 * A standalone session cluster of separate processes, with Flink on its class path and nothing of
 * the project's. {@code -Dflink.home=FOLDER} takes the jars from a real distribution, in place of
 * Maven's.
 */
public final class FlinkCluster implements AutoCloseable {
  private static final Pattern DISTRIBUTED =
      Pattern.compile(
          "(flink-(?!connector-(kafka|jdbc)|table|json|sql)|frocksdbjni|kryo|minlog|reflectasm|objenesis|javassist|async-profiler|lz4-java|snappy-java|snakeyaml-engine|slf4j-api|log4j-(api|core|slf4j2)|commons-(cli|collections|compress|io|lang3|math3|text)).*\\.jar");
  private static final String SETTINGS =
      """
      jobmanager.rpc.address: 127.0.0.1
      jobmanager.bind-host: 127.0.0.1
      jobmanager.rpc.port: %d
      rest.address: 127.0.0.1
      rest.bind-address: 127.0.0.1
      rest.port: %d
      taskmanager.host: 127.0.0.1
      taskmanager.bind-host: 127.0.0.1
      taskmanager.numberOfTaskSlots: 3
      taskmanager.load-balance.mode: SLOTS
      taskmanager.cpu.cores: 1
      taskmanager.memory.framework.heap.size: 64m
      taskmanager.memory.framework.off-heap.size: 64m
      taskmanager.memory.task.heap.size: 448m
      taskmanager.memory.task.off-heap.size: 0
      taskmanager.memory.network.min: 64m
      taskmanager.memory.network.max: 64m
      taskmanager.memory.managed.size: 512m
      taskmanager.memory.jvm-metaspace.size: 256m
      taskmanager.memory.jvm-overhead.min: 192m
      taskmanager.memory.jvm-overhead.max: 192m
      heartbeat.interval: 1s
      execution.checkpointing.dir: '%s'
      execution.checkpointing.savepoint-dir: '%s'
      io.tmp.dirs: '%s'
      web.tmpdir: '%5$s'
      metrics.reporter.prometheus.factory.class: org.apache.flink.metrics.prometheus.PrometheusReporterFactory
      """;
  private static final String LOGGING =
      """
      rootLogger.level = INFO
      rootLogger.appenderRef.file.ref = file
      logger.gate.name = dev.composite.job.publish.Gate
      logger.gate.level = DEBUG
      appender.file.type = File
      appender.file.name = file
      appender.file.fileName = ${sys:log.file}
      appender.file.layout.type = PatternLayout
      appender.file.layout.pattern = %d %p %c{1} %m%n
      """;

  private final Path folder;
  private final Map<String, String> secrets;
  private final int restPort = Loopback.freePort();
  private final String classPath;
  private final HttpClient http = HttpClient.newHttpClient();
  private final Process jobManager;
  private final Map<Process, Integer> metricsPorts = new LinkedHashMap<>();
  private int launched;

  /** The secrets are in the environment of the task managers alone. */
  public FlinkCluster(Path folder, Map<String, String> secrets) throws IOException {
    this.folder = Files.createDirectories(folder);
    this.secrets = secrets;
    classPath = classPath();
    Files.writeString(
        folder.resolve("config.yaml"),
        SETTINGS.formatted(
            Loopback.freePort(),
            restPort,
            folder.resolve("checkpoints").toUri(),
            folder.resolve("savepoints").toUri(),
            Files.createDirectories(folder.resolve("scratch"))));
    Files.writeString(folder.resolve("log4j2.properties"), LOGGING);
    jobManager =
        daemon(
            "org.apache.flink.runtime.entrypoint.StandaloneSessionClusterEntrypoint",
            Loopback.freePort(),
            Map.of());
  }

  /** Returns once the JobManager knows of it. */
  public void addTaskManager() throws IOException {
    int port = Loopback.freePort();
    metricsPorts.put(
        daemon("org.apache.flink.runtime.taskexecutor.TaskManagerRunner", port, secrets), port);
    Patience.waitUntil("the task manager has registered")
        .until(() -> rest("/overview").contains("\"taskmanagers\":" + metricsPorts.size()));
  }

  /** Kills the one whose tasks report a metric. */
  public void killTaskManagerWith(String metric) {
    Process busy =
        metricsPorts.keySet().stream()
            .filter(process -> get(metricsPorts.get(process), "/").contains(metric + "{"))
            .findFirst()
            .orElseThrow();
    busy.destroyForcibly().onExit().join();
    metricsPorts.remove(busy);
  }

  /** Runs the {@code flink} command, and returns what it has printed. */
  public String flink(int status, String... arguments) throws IOException, InterruptedException {
    ProcessBuilder client = java("org.apache.flink.client.cli.CliFrontend", List.of(arguments));
    client.environment().put("FLINK_CONF_DIR", folder.toString());
    return Programs.run(client, status);
  }

  public FlinkClient clientOf(Path jar) throws IOException {
    return new FlinkClient(GlobalConfiguration.loadConfiguration(folder.toString()), jar);
  }

  /** Nothing while the JobManager does not answer. */
  public String rest(String path) {
    return get(restPort, path);
  }

  /** What Prometheus would scrape from the task managers. */
  public String metrics() {
    return metricsPorts.values().stream().map(port -> get(port, "/metrics")).collect(joining("\n"));
  }

  public String logs() throws IOException {
    StringBuilder all = new StringBuilder();
    for (int process = 1; process <= launched; process++) {
      all.append(Files.readString(folder.resolve(process + ".log")));
    }
    return all.toString();
  }

  /** How many of its processes have logged a text. */
  public long processesThatLogged(String text) throws IOException {
    long count = 0;
    for (int process = 1; process <= launched; process++) {
      count += Files.readString(folder.resolve(process + ".log")).contains(text) ? 1 : 0;
    }
    return count;
  }

  @Override
  public void close() {
    Stream.concat(metricsPorts.keySet().stream(), Stream.of(jobManager))
        .forEach(process -> process.destroyForcibly().onExit().join());
  }

  private Process daemon(String mainClass, int metricsPort, Map<String, String> environment)
      throws IOException {
    ProcessBuilder daemon =
        java(
            mainClass,
            List.of(
                "--configDir",
                folder.toString(),
                "-D",
                "metrics.reporter.prometheus.port=" + metricsPort));
    daemon.environment().putAll(environment);
    return daemon
        .redirectErrorStream(true)
        .redirectOutput(folder.resolve(launched + ".out").toFile())
        .start();
  }

  private ProcessBuilder java(String mainClass, List<String> arguments) {
    List<String> words = Programs.java();
    words.addAll(
        List.of(
            "--add-opens=java.base/java.util=ALL-UNNAMED",
            "--add-exports=jdk.httpserver/sun.net.httpserver=ALL-UNNAMED",
            "-Dcom.sun.net.httpserver.HttpServerProvider=" + LoopbackHttpServers.class.getName(),
            "-Dlog4j.configurationFile=" + folder.resolve("log4j2.properties"),
            "-Dlog.file=" + folder.resolve(++launched + ".log"),
            "-cp",
            classPath,
            mainClass));
    words.addAll(arguments);
    return new ProcessBuilder(words).directory(folder.toFile());
  }

  private String classPath() throws IOException {
    String provider = LoopbackHttpServers.class.getName().replace('.', '/') + ".class";
    Path copy = folder.resolve("classes").resolve(provider);
    Files.createDirectories(copy.getParent());
    try (InputStream bytes = getClass().getClassLoader().getResourceAsStream(provider)) {
      Files.copy(bytes, copy);
    }
    String home = System.getProperty("flink.home");
    Stream<String> jars =
        home != null
            ? Stream.of(home + "/lib/*", home + "/plugins/metrics-prometheus/*")
            : Pattern.compile(File.pathSeparator)
                .splitAsStream(System.getProperty("java.class.path"))
                .filter(
                    jar -> DISTRIBUTED.matcher(Path.of(jar).getFileName().toString()).matches());
    return Stream.concat(jars, Stream.of(folder.resolve("classes").toString()))
        .collect(joining(File.pathSeparator));
  }

  private String get(int port, String path) {
    try {
      return http.send(
              HttpRequest.newBuilder(URI.create("http://" + Loopback.ADDRESS + ":" + port + path))
                  .build(),
              HttpResponse.BodyHandlers.ofString())
          .body();
    } catch (IOException notUp) {
      return "";
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
      throw new AssertionError(interrupted);
    }
  }
}
