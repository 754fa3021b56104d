package dev.composite.job.poll;

import dev.composite.config.plan.Origin;
import dev.composite.flink.BuildStep;
import dev.composite.spi.ForwardingSink;
import dev.composite.spi.RecordSink;
import dev.composite.spi.SourceFile;
import dev.composite.spi.files.FileRecords;
import java.io.InputStream;
import java.util.List;
import org.apache.commons.io.input.ProxyInputStream;
import org.apache.flink.metrics.Gauge;

/** How far a source's read is through its files. Any thread may ask. */
final class FileProgress implements Gauge<BuildStep> {
  private volatile String name = "";
  private volatile long bytesOfAll;
  private volatile long bytesDone;
  private volatile long recordsFetched;
  private long bytesBefore;

  /** Whether the format says how far it is, so that the bytes which it has taken tell nothing. */
  private boolean isTold;

  /** While a list is fetched, before there is a file. Returns the count before. */
  long fetched(String alias, long records) {
    long before = recordsFetched;
    name = alias;
    recordsFetched = records;
    return before;
  }

  void begin(List<SourceFile> files) {
    recordsFetched = 0;
    bytesBefore = 0;
    bytesDone = 0;
    bytesOfAll = files.stream().mapToLong(file -> file.opener().size()).sum();
  }

  /** Reads the next of the files. */
  void read(SourceFile file, Origin.Reading reading, RecordSink sink) {
    name = file.name();
    isTold = false;
    long size = file.opener().size();
    FileRecords.readAhead(
        file.openedBy(file.opener().through(() -> counting(file.opener().open()))),
        reading,
        new ForwardingSink(sink) {
          @Override
          public void progress(double share) {
            isTold = true;
            bytesDone = bytesBefore + (long) (share * size);
          }
        });
    bytesBefore += size;
    bytesDone = bytesBefore;
  }

  @Override
  public BuildStep getValue() {
    if (recordsFetched > 0) {
      return new BuildStep(BuildStep.Work.FETCHING, name, recordsFetched, 0);
    }
    long total = bytesOfAll;
    return new BuildStep(BuildStep.Work.READING, name, Math.min(total, bytesDone), total);
  }

  private InputStream counting(InputStream bytes) {
    return new ProxyInputStream(bytes) {
      private long taken;

      @Override
      protected void afterRead(int count) {
        taken += Math.max(0, count);
        if (!isTold) {
          bytesDone = bytesBefore + taken;
        }
      }
    };
  }
}
