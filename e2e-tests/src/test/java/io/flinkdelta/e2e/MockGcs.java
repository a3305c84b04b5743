package io.flinkdelta.e2e;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.flinkdelta.e2e.MockServer.Request;
import io.flinkdelta.e2e.MockServer.Response;
import java.io.IOException;
import java.net.URI;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The bucket {@code lake} behind Google Cloud Storage's JSON API, as its reference describes it. No emulator of it is at hand. */
final class MockGcs implements MockServer.Handler {
    private static final String OBJECTS = "/storage/v1/b/lake/o";
    private static final int PAGE_SIZE = 20;

    private final NavigableMap<String, byte[]> objects = new ConcurrentSkipListMap<>();
    private final String token;

    MockGcs(String token) {
        this.token = token;
    }

    void put(String key, byte[] bytes) {
        objects.put(key, bytes);
    }

    @Override
    public Response answer(Request request) throws IOException {
        URI uri = URI.create(request.path());
        Map<String, String> query = Stream.of(uri.getRawQuery().split("&", -1))
                .map(pair -> pair.split("=", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> URLDecoder.decode(pair[1], UTF_8)));
        String sent = request.headers().getFirst("Authorization");
        if (!sent.equals("Bearer " + token)) {
            return json(401, Map.of("error", Map.of("message", "Invalid credentials: " + sent)));
        } else if (uri.getPath().equals(OBJECTS)) {
            return list(query);
        }
        String key = uri.getPath().substring(OBJECTS.length() + 1);
        byte[] bytes = uri.getRawPath().indexOf('/', OBJECTS.length() + 1) < 0 ? objects.get(key) : null;
        if (bytes == null) {
            return json(404, Map.of("error", Map.of("message", "No such object")));
        } else if (!query.containsKey("alt")) {
            return json(200, describe(key));
        }
        String[] range = request.headers().getFirst("Range").split("[=-]", -1);
        int from = Integer.parseInt(range[1]);
        int to = Math.min(bytes.length - 1, Integer.parseInt(range[2]));
        return from >= bytes.length
                ? new Response(416, "")
                : new Response(
                        206,
                        new String(bytes, from, to - from + 1, ISO_8859_1),
                        Map.of("Content-Range", "bytes " + from + "-" + to + "/" + bytes.length));
    }

    private Response list(Map<String, String> query) throws IOException {
        String prefix = query.getOrDefault("prefix", "");
        List<String> entries =
                objects
                        .tailMap(query.getOrDefault("pageToken", query.getOrDefault("startOffset", "")))
                        .keySet()
                        .stream()
                        .filter(key -> key.startsWith(prefix))
                        .map(key -> key.indexOf('/', prefix.length()) < 0
                                ? key
                                : key.substring(0, key.indexOf('/', prefix.length()) + 1))
                        .distinct()
                        .toList();
        List<String> page = entries.stream().limit(PAGE_SIZE).toList();
        Map<String, Object> body = new HashMap<>(Map.of(
                "items",
                        page.stream()
                                .filter(objects::containsKey)
                                .map(this::describe)
                                .toList(),
                "prefixes",
                        page.stream().filter(key -> !objects.containsKey(key)).toList()));
        entries.stream().skip(PAGE_SIZE).findFirst().ifPresent(next -> body.put("nextPageToken", next));
        return json(200, body);
    }

    private Map<String, String> describe(String key) {
        return Map.of(
                "name", key, "size", Integer.toString(objects.get(key).length), "updated", "2026-03-01T00:00:00.123Z");
    }

    private static Response json(int status, Object body) throws IOException {
        return new Response(status, new String(UnityServer.JSON.writeValueAsBytes(body), ISO_8859_1));
    }
}
