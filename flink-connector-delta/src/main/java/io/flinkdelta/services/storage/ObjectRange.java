package io.flinkdelta.services.storage;

import java.io.IOException;
import java.net.http.HttpResponse;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** Some bytes of an object, and the size of the whole object. */
@Internal
@SuppressWarnings("ArrayRecordComponent") // Ranges are never compared.
public record ObjectRange(byte[] bytes, long objectSize) {
    private static final Pattern CONTENT_RANGE = Pattern.compile("bytes (\\d{1,18})-\\d+/(\\d{1,18})");

    static String header(long from, int length) {
        return "bytes=" + from + "-" + (from + length - 1);
    }

    static ObjectRange of(long from, int length, HttpResponse<byte[]> response) throws IOException {
        return of(from, length, response.headers().firstValue("Content-Range").orElse(null), response.body());
    }

    /** Checks that a response has exactly the range that was asked for. A server may send the whole object instead. */
    static ObjectRange of(long from, int length, @Nullable String contentRange, byte[] body) throws IOException {
        if (contentRange == null) {
            int start = (int) Math.min(from, body.length);
            return new ObjectRange(
                    Arrays.copyOfRange(body, start, start + Math.min(length, body.length - start)), body.length);
        }
        Matcher sent = CONTENT_RANGE.matcher(contentRange);
        if (!sent.matches()
                || Long.parseLong(sent.group(1)) != from
                || body.length != Math.min(length, Long.parseLong(sent.group(2)) - from)) {
            throw new IOException("The store has sent %d bytes as '%s', when asked for %s"
                    .formatted(body.length, contentRange, header(from, length)));
        }
        return new ObjectRange(body, Long.parseLong(sent.group(2)));
    }
}
