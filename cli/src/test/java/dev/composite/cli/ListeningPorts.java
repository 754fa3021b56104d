package dev.composite.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The TCP ports on which a process listens, as Linux lists them. */
final class ListeningPorts {
  private static final String LISTENING = "0A";

  private ListeningPorts() {}

  static boolean areListed() {
    return Files.exists(Path.of("/proc/self/net/tcp"));
  }

  static List<Integer> of(Process process) throws IOException {
    Path own = Path.of("/proc", String.valueOf(process.pid()));
    Set<String> open = new HashSet<>();
    try (Stream<Path> descriptors = Files.list(own.resolve("fd"))) {
      for (Path descriptor : descriptors.toList()) {
        try {
          open.add(Files.readSymbolicLink(descriptor).toString());
        } catch (NoSuchFileException closedMeanwhile) {
          // It no longer listens, if it ever did.
        }
      }
    }

    List<Integer> ports = new ArrayList<>();
    for (Path table : List.of(own.resolve("net/tcp"), own.resolve("net/tcp6"))) {
      for (String line : Files.exists(table) ? Files.readAllLines(table) : List.<String>of()) {
        String[] fields = line.strip().split("\\s+", -1);
        if (fields[3].equals(LISTENING) && open.contains("socket:[" + fields[9] + "]")) {
          ports.add(Integer.parseInt(fields[1].replaceFirst(".*:", ""), 16));
        }
      }
    }
    return ports;
  }
}
