package io.flinkdelta.services.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import com.github.benmanes.caffeine.cache.Scheduler;
import io.flinkdelta.common.error.Secrets;
import io.flinkdelta.common.io.IoFuture;
import io.flinkdelta.common.io.ServiceException;
import java.io.IOException;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import org.apache.flink.annotation.Internal;

/** Sends HTTP requests with the JDK's client. It follows no redirect, which could take a credential to another host. */
@Internal
public final class Http {
    public static final ObjectMapper JSON = new ObjectMapper();

    private static final int MAX_QUOTED_CHARS = 300;

    /** An idle client is dropped, because its thread would keep the classes of a finished job alive. */
    private static final LoadingCache<HttpClient.Version, HttpClient> CLIENTS = Caffeine.newBuilder()
            .expireAfterAccess(Duration.ofMinutes(1))
            .scheduler(Scheduler.systemScheduler())
            .build(version -> HttpClient.newBuilder()
                    .version(version)
                    .connectTimeout(Duration.ofSeconds(10))
                    .build());

    private Http() {}

    public static HttpResponse<byte[]> send(HttpRequest.Builder request) throws IOException {
        try {
            return CLIENTS.get(HttpClient.Version.HTTP_1_1)
                    .send(request.build(), HttpResponse.BodyHandlers.ofByteArray());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw IoFuture.interrupted();
        }
    }

    /** Escapes text for one segment of a path, or for a query. */
    public static String escape(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    /** Returns a query string without its question mark. Parameters with an empty value are left out. */
    public static String query(Map<String, String> parameters) {
        return new TreeMap<>(parameters)
                .entrySet().stream()
                        .filter(parameter -> !parameter.getValue().isEmpty())
                        .map(parameter -> parameter.getKey() + "=" + escape(parameter.getValue()))
                        .collect(joining("&"));
    }

    /** Returns a missing node if the body is not JSON, as with a proxy's error page. */
    public static JsonNode json(HttpResponse<byte[]> response) {
        try {
            return JSON.readTree(response.body());
        } catch (IOException notJson) {
            return MissingNode.getInstance();
        }
    }

    /** Returns the failure that a response's status stands for. */
    public static ServiceException failure(HttpResponse<byte[]> response, String message) {
        Duration retryAfter = response.headers()
                .firstValue("Retry-After")
                .filter(seconds -> seconds.matches("[1-9]\\d{0,5}"))
                .map(seconds -> Duration.ofSeconds(Long.parseLong(seconds)))
                .orElse(null);
        return new ServiceException(ServiceException.Kind.ofHttpStatus(response.statusCode()), message, retryAfter);
    }

    /** Shortens a server's message to a phrase that an error can quote. */
    public static String quote(String message) {
        String line = Secrets.redact(message).strip().replaceAll("\\s+", " ").replaceFirst("\\.$", "");
        return line.length() > MAX_QUOTED_CHARS ? line.substring(0, MAX_QUOTED_CHARS) + "..." : line;
    }
}
