package io.flinkdelta.services.unity;

import static java.util.Objects.requireNonNull;

import io.flinkdelta.common.io.IoFuture;
import io.flinkdelta.common.io.ServiceException;
import io.flinkdelta.services.storage.ObjectStore;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.LongSupplier;
import org.apache.flink.util.ExceptionUtils;
import org.apache.flink.util.function.SupplierWithException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Holds credentials, and gets new ones before they expire. Any thread may call it.
 *
 * <p>One request at a time goes to the catalog. It runs on its own thread, so that readers go on with the old credentials
 * meanwhile, and a cancelled reader does not fail the others. It starts at a random point of the credentials' life, so that
 * the workers of a job do not all ask at once.
 */
final class RenewingCredentials {
    private static final Logger LOG = LoggerFactory.getLogger(RenewingCredentials.class);

    /** The least time between two early renewals, in case they fail or the catalog repeats its answer. */
    private static final long MIN_PAUSE_MILLIS = 1000;

    /** Credentials count as expiring within this time, so that a dropped table or a withdrawn privilege is noticed. */
    private static final long MAX_LIFE_MILLIS = Duration.ofHours(1).toMillis();

    private final SupplierWithException<List<VendedCredential>, IOException> catalog;
    private final LongSupplier clock;
    private List<VendedCredential> held = List.of();
    private long expiry = Long.MIN_VALUE;
    private long renewalTime = Long.MIN_VALUE;
    private @Nullable CompletableFuture<List<VendedCredential>> renewal;

    /** The clock gives epoch milliseconds. */
    RenewingCredentials(SupplierWithException<List<VendedCredential>, IOException> catalog, LongSupplier clock) {
        this.catalog = catalog;
        this.clock = clock;
    }

    /** Waits for the catalog only if no credentials are valid. */
    List<VendedCredential> current() throws IOException {
        CompletableFuture<List<VendedCredential>> awaited;
        synchronized (this) {
            long now = clock.getAsLong();
            if (now < expiry) {
                if (now >= renewalTime) {
                    renewal = renewal();
                }
                return held;
            }
            awaited = renewal();
        }
        try {
            return awaited.get();
        } catch (ExecutionException e) {
            ExceptionUtils.rethrowIOException(requireNonNull(e.getCause()));
            throw new AssertionError(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw IoFuture.interrupted();
        }
    }

    /** Counts a store's credentials as expired, unless they have been replaced already. */
    @SuppressWarnings("ReferenceEquality") // Equal credentials from a later answer must not be dropped again.
    synchronized void expire(ObjectStore refused) {
        if (held.stream().anyMatch(credential -> credential.store() == refused)) {
            expiry = Long.MIN_VALUE;
        }
    }

    private synchronized CompletableFuture<List<VendedCredential>> renewal() {
        CompletableFuture<List<VendedCredential>> running = renewal != null ? renewal : new CompletableFuture<>();
        if (renewal == null) {
            renewal = running;
            Thread thread = new Thread(() -> renew(running), "delta-credentials");
            thread.setDaemon(true);
            thread.start();
        }
        return running;
    }

    private void renew(CompletableFuture<List<VendedCredential>> result) {
        try {
            List<VendedCredential> vended = catalog.get();
            adopt(vended);
            result.complete(vended);
        } catch (IOException | RuntimeException | Error e) {
            postpone(e);
            result.completeExceptionally(e);
        }
    }

    private synchronized void adopt(List<VendedCredential> vended) {
        long now = clock.getAsLong();
        long life = vended.stream()
                .mapToLong(credential -> credential.expiry() - now)
                .min()
                .orElse(0);
        // If this machine's clock is ahead, new credentials look expired. They are used until the store refuses them.
        life = life <= 0 ? MIN_PAUSE_MILLIS * 60 : Math.min(life, MAX_LIFE_MILLIS);
        held = vended;
        expiry = now + life;
        renewalTime = now
                + Math.max(MIN_PAUSE_MILLIS, (long)
                        (life * ThreadLocalRandom.current().nextDouble(0.5, 0.75)));
        renewal = null;
    }

    private synchronized void postpone(Throwable failure) {
        long now = clock.getAsLong();
        if (ServiceException.is(ServiceException.Kind.FINAL, failure)) {
            // The next read asks again, and fails with this answer.
            expiry = Long.MIN_VALUE;
        } else if (now < expiry) {
            LOG.warn("Keeping the storage credentials that are still valid. {}", failure.toString());
            renewalTime = now + Math.max(MIN_PAUSE_MILLIS, (expiry - now) / 10);
        }
        renewal = null;
    }
}
