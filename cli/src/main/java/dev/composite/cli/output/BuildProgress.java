package dev.composite.cli.output;

import dev.composite.config.value.Texts;
import dev.composite.host.BuildMeter;
import java.io.PrintStream;
import me.tongfei.progressbar.ConsoleProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/**
 * A progress bar, which appears only on a terminal, and only once a build has proved to be long.
 */
public final class BuildProgress implements BuildMeter {
  private static final long LONG_BUILD_RECORDS = 50_000;
  private static final int WIDTH = 79;
  private static final int REFRESH_MILLISECONDS = 200;

  private final String id;
  private final Terminal terminal;
  private @Nullable ProgressBar bar;

  public BuildProgress(String id, Terminal terminal) {
    this.id = id;
    this.terminal = terminal;
  }

  @Override
  public void show(long read, long applied) {
    long total = Math.max(read, applied);
    if (bar == null && total >= LONG_BUILD_RECORDS) {
      bar = terminal.screen().map(screen -> open(screen, total)).orElse(null);
    }
    if (bar == null) {
      return;
    }
    // The counters go when the sources have ended, and the rest of the dataflow has not.
    boolean ended = total == 0;
    if (!ended) {
      bar.maxHint(total);
    }
    bar.stepTo(ended ? bar.getMax() : applied);
    bar.setExtraMessage(ended ? "publishing" : "records");
  }

  @Override
  public void close() {
    if (bar != null) {
      bar.close();
    }
  }

  private ProgressBar open(PrintStream screen, long total) {
    return new ProgressBarBuilder()
        .setTaskName(Texts.excerpt(id, WIDTH / 4))
        .setInitialMax(total)
        .setStyle(ProgressBarStyle.ASCII)
        .setConsumer(new ConsoleProgressBarConsumer(screen, WIDTH))
        .setUpdateIntervalMillis(REFRESH_MILLISECONDS)
        .hideEta()
        .clearDisplayOnFinish()
        .build();
  }
}
