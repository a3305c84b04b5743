package io.flinkdelta.common.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flinkdelta.testing.Await;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class IoFutureTest {
    private final AtomicInteger requests = new AtomicInteger();
    private final AtomicInteger closes = new AtomicInteger();

    private AutoCloseable open() {
        requests.incrementAndGet();
        return closes::incrementAndGet;
    }

    @Test
    void theCallerMakesARequestThatNobodyHasBegun() throws IOException {
        IoFuture<AutoCloseable> future = new IoFuture<>(this::open);

        assertThat(future.await()).isSameAs(future.await());
        assertThat(requests).hasValue(1);
        assertThat(closes).hasValue(0);
    }

    @Test
    void aDiscardedRequestIsNotMade() {
        IoFuture<AutoCloseable> future = new IoFuture<>(this::open);

        future.discard();
        future.run();

        assertThat(requests).hasValue(0);
    }

    @Test
    void aDiscardedResultIsClosedOnce() {
        IoFuture<AutoCloseable> future = new IoFuture<>(this::open);

        future.run();
        future.discard();
        future.discard();

        assertThat(closes).hasValue(1);
    }

    @Test
    void aResultThatArrivesAfterTheTimeoutIsClosed() throws Exception {
        CompletableFuture<Void> begun = new CompletableFuture<>();
        CompletableFuture<Void> answer = new CompletableFuture<>();

        assertThatThrownBy(() -> IoFuture.runWithTimeout(Duration.ofSeconds(1), () -> {
                    begun.complete(null);
                    // Like a read from a socket, this ignores the interrupt.
                    answer.join();
                    return open();
                }))
                .isInstanceOf(TimeoutException.class);
        answer.complete(null);

        assertThat(begun).isDone();
        Await.until(() -> closes.get() == 1);
    }
}
