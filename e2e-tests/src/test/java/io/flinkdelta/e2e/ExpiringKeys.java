package io.flinkdelta.e2e;

import io.flinkdelta.e2e.MockServer.Response;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;

/**
 * Shortens the life of vended keys, which MinIO grants for an hour. It rewrites the catalog's answers, and stands before MinIO to
 * refuse keys that have expired.
 */
final class ExpiringKeys implements Closeable {
    private static final Pattern VENDED = Pattern.compile("\"s3.access-key-id\":\"(\\w+)");
    private static final Pattern USED = Pattern.compile("Credential=(\\w+)/");

    private final CountingProxy store = new CountingProxy(Bucket.serverPort());
    private final Map<String, Long> expiries = new ConcurrentHashMap<>();
    private final Set<String> keysForData = ConcurrentHashMap.newKeySet();
    private final AtomicInteger refusals = new AtomicInteger();
    private final Duration life;
    private final boolean announcesExpiry;

    /** If the expiry is not announced, keys stop working while the catalog's answer says that they are valid. */
    ExpiringKeys(Duration life, boolean announcesExpiry) throws IOException {
        this.life = life;
        this.announcesExpiry = announcesExpiry;
        store.refuse(head -> {
            String key = USED.matcher(head).results().findFirst().orElseThrow().group(1);
            if (expiries.get(key) < System.currentTimeMillis()) {
                refusals.incrementAndGet();
                return Optional.of("400 Expired Token");
            } else if (head.contains(".parquet")) {
                keysForData.add(key);
            }
            return Optional.empty();
        });
    }

    Response rewrite(Response answer) {
        long expiry = System.currentTimeMillis() + life.toMillis();
        VENDED.matcher(answer.body()).results().forEach(key -> expiries.put(key.group(1), expiry));
        return answer.replace("127.0.0.1:" + Bucket.serverPort(), "127.0.0.1:" + store.port())
                .replace("(\"expiration-time-ms\":)\\d+", announcesExpiry ? "$1 " + expiry : "$0");
    }

    /** How many different keys have read data files. */
    int keysForData() {
        return keysForData.size();
    }

    int refusals() {
        return refusals.get();
    }

    @Override
    public void close() throws IOException {
        store.close();
    }
}
