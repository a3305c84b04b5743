package io.flinkdelta.services.unity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.flinkdelta.common.error.Secret;
import io.flinkdelta.common.io.Location;
import io.flinkdelta.common.io.ServiceException;
import io.flinkdelta.services.storage.GcsStore;
import io.flinkdelta.services.storage.ObjectStore;
import io.flinkdelta.testing.Await;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.apache.flink.util.function.SupplierWithException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class RenewingCredentialsTest {
    private static final long HOUR = 3_600_000;

    private final AtomicLong now = new AtomicLong();
    private final AtomicInteger requests = new AtomicInteger();
    private final BlockingQueue<SupplierWithException<List<VendedCredential>, IOException>> answers =
            new LinkedBlockingQueue<>();
    private final RenewingCredentials credentials = new RenewingCredentials(this::ask, now::get);

    /** Waits until the test gives an answer. */
    private List<VendedCredential> ask() throws IOException {
        requests.incrementAndGet();
        try {
            return answers.take().get();
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    private List<VendedCredential> vend(long expiry) {
        List<VendedCredential> vended = List.of(new VendedCredential(
                Location.parse("gs://lake/t"), new GcsStore(null, new Secret("until " + expiry)), expiry));
        answers.add(() -> vended);
        return vended;
    }

    private void refuse(ServiceException.Kind kind) {
        answers.add(() -> {
            throw new ServiceException(kind, "No");
        });
    }

    @Test
    void manyReadersShareOneRequestAndOutliveACancelledOne() throws Exception {
        List<FutureTask<List<VendedCredential>>> readers = Stream.generate(() -> new FutureTask<>(credentials::current))
                .limit(20)
                .toList();
        for (Runnable reader : readers) {
            Thread thread = new Thread(reader);
            thread.start();
            Await.until(() -> thread.getState() == Thread.State.WAITING);
        }
        readers.get(0).cancel(true);
        List<VendedCredential> vended = vend(HOUR);

        for (FutureTask<List<VendedCredential>> reader : readers.subList(1, readers.size())) {
            assertThat(reader.get()).isEqualTo(vended);
        }
        assertThat(requests).hasValue(1);
    }

    @Test
    void renewalStartsBeforeTheExpiryAndHoldsNoReaderUp() throws Exception {
        List<VendedCredential> first = vend(HOUR);
        assertThat(credentials.current()).isEqualTo(first);
        now.set(HOUR / 2 - 1);
        assertThat(credentials.current()).isEqualTo(first);
        assertThat(requests).hasValue(1);

        now.set(HOUR * 3 / 4);
        assertThat(List.of(credentials.current(), credentials.current())).containsOnly(first);
        List<VendedCredential> second = vend(HOUR + HOUR / 2);
        Await.until(() -> credentials.current().equals(second));
        assertThat(requests).hasValue(2);
    }

    @Test
    void anOutageMattersOnlyOnceTheCredentialsHaveExpired() throws Exception {
        List<VendedCredential> first = vend(HOUR);
        credentials.current();
        now.set(HOUR * 3 / 4);
        refuse(ServiceException.Kind.UNAVAILABLE);
        Await.until(() -> {
            now.addAndGet(1000);
            assertThat(credentials.current()).isEqualTo(first);
            return requests.get() == 3;
        });

        now.set(HOUR);
        refuse(ServiceException.Kind.UNAVAILABLE);
        refuse(ServiceException.Kind.UNAVAILABLE);
        assertThat(catchThrowable(credentials::current)).hasMessage("No");
    }

    @Test
    void aWithdrawnPrivilegeEndsTheUseOfValidCredentials() throws Exception {
        vend(HOUR);
        credentials.current();
        now.set(HOUR * 3 / 4);
        refuse(ServiceException.Kind.FINAL);
        refuse(ServiceException.Kind.FINAL);

        Await.until(() -> catchThrowable(credentials::current) instanceof ServiceException);
    }

    @Test
    void aRefusalIsAnsweredOnceForAllWhoMetIt() throws Exception {
        ObjectStore refused = vend(HOUR).get(0).store();
        credentials.current();
        List<VendedCredential> second = vend(HOUR + 1);

        for (int reader = 0; reader < 3; reader++) {
            credentials.expire(refused);
            assertThat(credentials.current()).isEqualTo(second);
        }
        assertThat(requests).hasValue(2);
    }

    @Test
    void aClockThatIsAheadCausesNoFloodOfRequests() throws Exception {
        now.set(2 * HOUR);
        List<VendedCredential> vended = vend(HOUR);

        assertThat(List.of(credentials.current(), credentials.current())).containsOnly(vended);
        assertThat(requests).hasValue(1);
    }
}
