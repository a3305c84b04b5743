package io.flinkdelta.services.unity;

import com.fasterxml.jackson.databind.JsonNode;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.flinkdelta.common.io.ServiceException;
import io.flinkdelta.services.http.Http;
import io.flinkdelta.services.unity.UnityApi.Request;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds the paths of Unity's Delta API, which a server advertises for each catalog. An older server has none. */
final class DeltaRoutes {
    private static final Pattern READ = Pattern.compile("GET (/[\\w./{}%-]*/tables/\\{table})(/credentials|)");

    /** An entry expires, so that a stream follows an upgrade of the server. */
    private static final Cache<Key, Map<String, String>> ROUTES = Caffeine.newBuilder()
            .expireAfterWrite(Duration.ofMinutes(5))
            .executor(Runnable::run)
            .build();

    private record Key(UnityApi api, String catalog) {}

    private DeltaRoutes() {}

    /**
     * Returns the path of a call, or null if the server lacks it.
     *
     * @param suffix empty for the table itself, or "/credentials"
     */
    static @Nullable String find(UnityApi api, UnityTableName name, String suffix) throws IOException {
        Key key = new Key(api, name.catalog());
        Map<String, String> routes = ROUTES.getIfPresent(key);
        if (routes == null) {
            routes = fetch(api, name);
            ROUTES.put(key, routes);
        }
        String route = routes.get(suffix);
        return route == null
                ? null
                : "/delta"
                        + route.replace("{catalog}", Http.escape(name.catalog()))
                                .replace("{schema}", Http.escape(name.schema()))
                                .replace("{table}", Http.escape(name.table()))
                        + suffix;
    }

    private static Map<String, String> fetch(UnityApi api, UnityTableName name) throws IOException {
        String query = Http.query(Map.of("catalog", name.catalog(), "protocol-versions", "1.0"));
        JsonNode config;
        try {
            config = api.send(Request.get("the table " + name, "/delta/v1/config?" + query))
                    .body();
        } catch (ServiceException e) {
            // With authorization on, the open-source server answers an unknown path with this internal error.
            if (String.valueOf(e.getMessage()).contains("Couldn't unwrap service")) {
                return Map.of();
            }
            throw e;
        }
        return config.path("endpoints")
                .valueStream()
                .map(endpoint -> READ.matcher(endpoint.asText()))
                .filter(Matcher::matches)
                .collect(Collectors.toMap(route -> route.group(2), route -> route.group(1), (first, later) -> first));
    }
}
