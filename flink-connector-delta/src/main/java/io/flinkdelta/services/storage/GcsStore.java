package io.flinkdelta.services.storage;

import com.fasterxml.jackson.databind.JsonNode;
import io.flinkdelta.common.error.Secret;
import io.flinkdelta.common.io.FileInfo;
import io.flinkdelta.common.io.Location;
import io.flinkdelta.common.io.ServiceException;
import io.flinkdelta.services.http.Http;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Instant;
import java.util.Map;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * Google Cloud Storage, through its JSON API. An access token is a header, so nothing is signed here.
 *
 * @param endpoint null for Google's public one
 */
@Internal
public record GcsStore(@Nullable URI endpoint, Secret token) implements ObjectStore {
    private static final String FILE_FIELDS = "name,size,updated";

    public static boolean serves(Location location) {
        return location.uri().getScheme().equals("gs");
    }

    private HttpRequest.Builder request(String bucket, String key, Map<String, String> parameters) {
        String url = "%s/storage/v1/b/%s/o%s?%s"
                .formatted(
                        endpoint != null ? endpoint : "https://storage.googleapis.com",
                        Http.escape(bucket),
                        key.isEmpty() ? "" : "/" + Http.escape(key),
                        Http.query(parameters));
        return HttpRequest.newBuilder(URI.create(url)).header("Authorization", "Bearer " + token.value());
    }

    @Override
    public @Nullable FileInfo head(Location file) throws IOException {
        ObjectName name = ObjectName.of(file);
        HttpResponse<byte[]> response = Http.send(request(name.bucket(), name.key(), Map.of("fields", FILE_FIELDS)));
        return response.statusCode() == 404
                ? null
                : toFileInfo(
                        file.name(), Http.JSON.readTree(checked(file, response).body()));
    }

    private static FileInfo toFileInfo(String name, JsonNode object) {
        return new FileInfo(
                name,
                Long.parseLong(object.path("size").asText()),
                Instant.parse(object.path("updated").asText()).toEpochMilli());
    }

    @Override
    public @Nullable ObjectRange get(Location file, long from, int length) throws IOException {
        ObjectName name = ObjectName.of(file);
        HttpResponse<byte[]> response = Http.send(request(name.bucket(), name.key(), Map.of("alt", "media"))
                .header("Range", ObjectRange.header(from, length)));
        if (response.statusCode() == 404) {
            throw new FileNotFoundException(file.toString());
        }
        return response.statusCode() == 416 ? null : ObjectRange.of(from, length, checked(file, response));
    }

    @Override
    public Page list(Location folder, String after, String page) throws IOException {
        ObjectName name = ObjectName.of(folder);
        Map<String, String> parameters = Map.of(
                "prefix",
                name.prefix(),
                "delimiter",
                "/",
                "startOffset",
                after.isEmpty() ? "" : name.prefix() + after,
                "pageToken",
                page,
                "fields",
                "items(" + FILE_FIELDS + "),prefixes,nextPageToken");
        JsonNode listed = Http.JSON.readTree(checked(folder, Http.send(request(name.bucket(), "", parameters)))
                .body());
        return new Page(
                listed.path("items")
                        .valueStream()
                        .map(item ->
                                toFileInfo(name.relativize(item.path("name").asText()), item))
                        .toList(),
                listed.path("prefixes")
                        .valueStream()
                        .map(prefix -> name.relativize(prefix.asText()))
                        .toList(),
                listed.path("nextPageToken").asText(""));
    }

    private HttpResponse<byte[]> checked(Location target, HttpResponse<byte[]> response) throws ServiceException {
        if (response.statusCode() / 100 != 2) {
            String reason =
                    token.hideIn(Http.json(response).at("/error/message").asText(""));
            throw Http.failure(response, StoreErrors.describe(target, response.statusCode(), reason));
        }
        return response;
    }
}
