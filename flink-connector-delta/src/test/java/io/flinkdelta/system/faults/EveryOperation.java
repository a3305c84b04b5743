package io.flinkdelta.system.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;

/** Runs a trial for each operation of a query. Trials mostly wait, so several run at once. */
final class EveryOperation {
    interface Trial {
        void at(int operation) throws Exception;
    }

    private EveryOperation() {}

    static void of(int operations, Trial trial) throws InterruptedException {
        assertThat(operations).isGreaterThan(5);
        ExecutorService threads = Executors.newFixedThreadPool(8);
        try {
            List<Future<Void>> trials = threads.invokeAll(IntStream.range(0, operations)
                    .<Callable<Void>>mapToObj(operation -> () -> {
                        trial.at(operation);
                        return null;
                    })
                    .toList());
            for (int operation = 0; operation < operations; operation++) {
                try {
                    trials.get(operation).get();
                } catch (ExecutionException e) {
                    throw new AssertionError("At operation " + operation, e.getCause());
                }
            }
        } finally {
            threads.shutdownNow();
        }
    }
}
