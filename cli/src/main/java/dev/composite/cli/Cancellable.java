package dev.composite.cli;

import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;

/**
 * Work that is asked to stop when its caller is interrupted. The interrupt itself never reaches it,
 * as that could leave the cluster, which all jobs share, half started.
 */
interface Cancellable<T> {
  T work(BooleanSupplier isCancelled) throws Exception;

  static <T> T run(Cancellable<T> task) throws Exception {
    AtomicBoolean cancelled = new AtomicBoolean();
    FutureTask<T> result = new FutureTask<>(() -> task.work(cancelled::get));
    Thread worker = new Thread(result, "cancellable");
    worker.start();
    try {
      return result.get();
    } catch (ExecutionException failed) {
      throw failed.getCause() instanceof Exception cause ? cause : failed;
    } catch (InterruptedException interrupted) {
      cancelled.set(true);
      worker.join();
      throw interrupted;
    }
  }
}
