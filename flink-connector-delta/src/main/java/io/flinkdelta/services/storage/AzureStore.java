package io.flinkdelta.services.storage;

import static java.util.Objects.requireNonNull;

import io.flinkdelta.common.error.Secret;
import io.flinkdelta.common.io.FileInfo;
import io.flinkdelta.common.io.Location;
import io.flinkdelta.common.io.ServiceException;
import io.flinkdelta.services.http.Http;
import java.io.ByteArrayInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.protocols.query.unmarshall.XmlDomParser;
import software.amazon.awssdk.protocols.query.unmarshall.XmlElement;

/**
 * Azure Storage, through the Blob service's REST API. A shared access signature is a query string, so nothing is signed
 * here.
 *
 * @param endpoint the account's Blob service, or null to take it from each location's host
 */
@Internal
public record AzureStore(@Nullable URI endpoint, Secret signature) implements ObjectStore {
    private static final Set<String> SCHEMES = Set.of("abfs", "abfss", "wasb", "wasbs");

    public static boolean serves(Location location) {
        return SCHEMES.contains(location.uri().getScheme());
    }

    /** A location is {@code abfss://container@account.dfs.core.windows.net/path}. */
    private HttpRequest.Builder request(Location location, String key, Map<String, String> parameters) {
        String authority = Objects.requireNonNullElse(location.uri().getAuthority(), "");
        String container = authority.substring(0, Math.max(0, authority.indexOf('@')));
        String account = endpoint != null
                ? endpoint.toString()
                : "https://" + ObjectName.of(location).bucket().replaceFirst("\\.dfs\\.", ".blob.");
        String path = Http.escape(container)
                + (key.isEmpty() ? "" : "/" + Http.escape(key).replace("%2F", "/"));
        String query = (parameters.isEmpty() ? "" : Http.query(parameters) + "&")
                + signature.value().replaceFirst("^\\?", "");
        try {
            return HttpRequest.newBuilder(URI.create(account + "/" + path + "?" + query))
                    .header("x-ms-version", "2021-08-06");
        } catch (IllegalArgumentException e) {
            // The cause is dropped, because it quotes the signature.
            throw new IllegalArgumentException(location + " and its signature do not form a URL");
        }
    }

    @Override
    public @Nullable FileInfo head(Location file) throws IOException {
        HttpResponse<byte[]> response = Http.send(
                request(file, ObjectName.of(file).key(), Map.of()).method("HEAD", HttpRequest.BodyPublishers.noBody()));
        if (isAbsent(response)) {
            return null;
        }
        HttpHeaders headers = checked(file, response).headers();
        // With a hierarchical namespace, a folder is an empty blob with this mark.
        return headers.firstValue("x-ms-meta-hdi_isfolder").isPresent()
                ? null
                : new FileInfo(
                        file.name(),
                        headers.firstValueAsLong("Content-Length").orElseThrow(),
                        millis(headers.firstValue("Last-Modified").orElseThrow()));
    }

    @Override
    public @Nullable ObjectRange get(Location file, long from, int length) throws IOException {
        HttpResponse<byte[]> response = Http.send(
                request(file, ObjectName.of(file).key(), Map.of()).header("Range", ObjectRange.header(from, length)));
        if (isAbsent(response)) {
            throw new FileNotFoundException(file.toString());
        }
        return response.statusCode() == 416 ? null : ObjectRange.of(from, length, checked(file, response));
    }

    /** The API cannot start a listing at a name. */
    @Override
    public Page list(Location folder, String after, String page) throws IOException {
        ObjectName name = ObjectName.of(folder);
        Map<String, String> parameters = Map.of(
                "restype", "container", "comp", "list", "delimiter", "/", "prefix", name.prefix(), "marker", page);
        XmlElement listed = XmlDomParser.parse(new ByteArrayInputStream(
                checked(folder, Http.send(request(folder, "", parameters))).body()));
        XmlElement entries = requireNonNull(listed.getElementByName("Blobs"), "The answer is not a listing of blobs");
        return new Page(
                entries.getElementsByName("Blob").stream()
                        .map(blob -> new FileInfo(
                                name.relativize(text(blob, "Name")),
                                Long.parseLong(text(blob.getElementByName("Properties"), "Content-Length")),
                                millis(text(blob.getElementByName("Properties"), "Last-Modified"))))
                        .toList(),
                entries.getElementsByName("BlobPrefix").stream()
                        .map(found -> name.relativize(text(found, "Name")))
                        .toList(),
                text(listed, "NextMarker"));
    }

    private static String text(XmlElement parent, String name) {
        return parent.getOptionalElementByName(name)
                .map(XmlElement::textContent)
                .orElse("");
    }

    private static long millis(String time) {
        return DateTimeFormatter.RFC_1123_DATE_TIME.parse(time, Instant::from).toEpochMilli();
    }

    private static String errorCode(HttpResponse<byte[]> response) {
        return response.headers().firstValue("x-ms-error-code").orElse("");
    }

    private static boolean isAbsent(HttpResponse<byte[]> response) {
        return response.statusCode() == 404 && errorCode(response).matches("(Blob|Path)NotFound");
    }

    private static HttpResponse<byte[]> checked(Location target, HttpResponse<byte[]> response)
            throws ServiceException {
        if (response.statusCode() / 100 != 2) {
            throw Http.failure(response, StoreErrors.describe(target, response.statusCode(), errorCode(response)));
        }
        return response;
    }
}
