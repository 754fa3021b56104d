package dev.composite.testkit;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;

class LocalFileIT extends SourceContract {
  @Override
  protected String source() {
    return "file: 'people*.pairs'";
  }

  @Override
  protected void fill(Map<String, String> rows) throws IOException {
    Files.move(
        Files.writeString(folder.resolve("draft"), PairsFormat.write(rows)),
        file(),
        StandardCopyOption.ATOMIC_MOVE);
  }

  @Override
  protected boolean breakMidway() throws IOException {
    Files.writeString(file(), Files.readString(file()).replace("END", ""));
    return true;
  }

  @Override
  public AutoCloseable outage() throws IOException {
    Path away = Files.move(file(), folder.resolve("away"));
    return () -> Files.move(away, file());
  }

  private Path file() {
    return folder.resolve("people.pairs");
  }
}
