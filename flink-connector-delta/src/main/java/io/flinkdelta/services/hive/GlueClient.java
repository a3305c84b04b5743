package io.flinkdelta.services.hive;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.flinkdelta.common.io.ServiceException;
import io.flinkdelta.common.io.ServiceException.Kind;
import io.flinkdelta.services.http.CatalogServer;
import io.flinkdelta.services.http.Http;
import io.flinkdelta.services.storage.AwsKeys;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.awscore.endpoint.AwsClientEndpointProvider;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.ContentStreamProvider;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4HttpSigner;
import software.amazon.awssdk.regions.PartitionMetadata;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.regions.providers.DefaultAwsRegionProviderChain;

/**
 * The AWS Glue Data Catalog. The AWS SDK gives the endpoint, the credentials and the signature. Its Glue module would add
 * 10 MB for these four calls, so their JSON is written here.
 *
 * @param catalogId the AWS account of the catalog, or null for the caller's own
 * @param keys null for the credentials of the environment
 */
@Internal
public record GlueClient(
        CatalogServer server,
        String region,
        @Nullable String catalogId,
        @Nullable AwsKeys keys) implements HiveClient {
    /** Returns the region of the environment, as the SDK finds it. */
    public static Optional<String> defaultRegion() {
        try {
            return Optional.of(new DefaultAwsRegionProviderChain().getRegion().id());
        } catch (SdkException none) {
            return Optional.empty();
        }
    }

    /** Returns the region's endpoint, unless the environment overrides it as it does for any AWS client. */
    public static URI defaultEndpoint(String region) {
        return AwsClientEndpointProvider.builder()
                .serviceEndpointOverrideEnvironmentVariable("AWS_ENDPOINT_URL_GLUE")
                .serviceEndpointOverrideSystemProperty("aws.endpointUrlGlue")
                .serviceProfileProperty("glue")
                .resolveFromOverrides()
                .orElseGet(() -> URI.create("https://glue.%s.%s"
                        .formatted(
                                region, PartitionMetadata.of(Region.of(region)).dnsSuffix())));
    }

    @Override
    public List<String> databases() throws IOException {
        return list("the databases", "GetDatabases", Map.of(), "DatabaseList").stream()
                .map(database -> database.path("Name").asText())
                .toList();
    }

    @Override
    public Optional<String> databaseComment(String database) throws IOException {
        return call("the database " + database, "GetDatabase", Map.of("Name", database))
                .map(found -> found.at("/Database/Description").asText(""));
    }

    @Override
    public List<HiveTable> tables(String database) throws IOException {
        return list("the tables of " + database, "GetTables", Map.of("DatabaseName", database), "TableList").stream()
                .map(GlueClient::toTable)
                .toList();
    }

    @Override
    public Optional<HiveTable> findTable(String database, String table) throws IOException {
        return call("the table " + database + "." + table, "GetTable", Map.of("DatabaseName", database, "Name", table))
                .map(found -> toTable(found.path("Table")));
    }

    private static HiveTable toTable(JsonNode table) {
        JsonNode storage = table.path("StorageDescriptor");
        return new HiveTable(
                table.path("Name").asText(),
                table.path("TableType").asText(""),
                table.path("Description").asText(table.at("/Parameters/comment").asText("")),
                texts(table.path("Parameters")),
                storage.path("Location").asText(""),
                storage.path("InputFormat").asText(""),
                texts(storage.at("/SerdeInfo/Parameters")));
    }

    private static Map<String, String> texts(JsonNode object) {
        return object.propertyStream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, entry -> entry.getValue().asText("")));
    }

    private List<JsonNode> list(String subject, String action, Map<String, String> arguments, String field)
            throws IOException {
        List<JsonNode> entries = new ArrayList<>();
        Map<String, String> request = new HashMap<>(arguments);
        while (true) {
            JsonNode page = call(subject, action, request).orElse(MissingNode.getInstance());
            page.path(field).forEach(entries::add);
            String next = page.path("NextToken").asText("");
            if (next.isEmpty()) {
                return entries;
            } else if (next.equals(request.put("NextToken", next))) {
                throw new ServiceException(
                        Kind.REFUSED,
                        "%s has given the same page of %s twice. Check 'uri'.".formatted(server, subject));
            }
        }
    }

    /** Returns nothing if Glue says that the object is absent. */
    private Optional<JsonNode> call(String subject, String action, Map<String, String> arguments) throws IOException {
        Map<String, String> request = new HashMap<>(arguments);
        if (catalogId != null) {
            request.put("CatalogId", catalogId);
        }
        byte[] body = Http.JSON.writeValueAsBytes(request);
        return server.call(subject, () -> {
            AwsCredentials credentials = AwsKeys.resolve(keys, "glue");
            HttpResponse<byte[]> response = Http.send(signed(action, body, credentials));
            JsonNode answer = Http.json(response);
            String error = response.headers()
                    .firstValue("x-amzn-ErrorType")
                    .orElse(answer.path("__type").asText(""))
                    .replaceAll("^.*#|:.*", "");
            if (response.statusCode() == 200 && answer.isObject()) {
                return Optional.of(answer);
            } else if (error.equals("EntityNotFoundException")) {
                return Optional.empty();
            }
            String message = AwsKeys.hideIn(
                    answer.path("Message").asText(answer.path("message").asText("")), credentials);
            throw new ServiceException(
                    kindOf(response.statusCode(), error),
                    "%s has answered a request for %s with %s. Check the region, the endpoint and the credentials, and that those allow glue:%s."
                            .formatted(
                                    server,
                                    subject,
                                    Http.quote("HTTP " + response.statusCode() + " " + error + " " + message),
                                    action));
        });
    }

    /** Glue sends these errors with the status 400. */
    private static Kind kindOf(int status, String error) {
        if (error.startsWith("Throttling")) {
            return Kind.THROTTLED;
        }
        return error.matches("(InternalService|OperationTimeout)Exception")
                ? Kind.UNAVAILABLE
                : Kind.ofHttpStatus(status);
    }

    private HttpRequest.Builder signed(String action, byte[] body, AwsCredentials credentials) {
        SdkHttpRequest unsigned = SdkHttpRequest.builder()
                .uri(URI.create(server.uri() + "/"))
                .method(SdkHttpMethod.POST)
                .putHeader("Content-Type", "application/x-amz-json-1.1")
                .putHeader("X-Amz-Target", "AWSGlue." + action)
                .build();
        SdkHttpRequest signed = AwsV4HttpSigner.create()
                .sign(signing -> signing.identity(credentials)
                        .request(unsigned)
                        .payload(ContentStreamProvider.fromByteArray(body))
                        .putProperty(AwsV4HttpSigner.SERVICE_SIGNING_NAME, "glue")
                        .putProperty(AwsV4HttpSigner.REGION_NAME, region))
                .request();
        HttpRequest.Builder request =
                HttpRequest.newBuilder(signed.getUri()).POST(HttpRequest.BodyPublishers.ofByteArray(body));
        signed.forEachHeader((name, values) -> {
            // The JDK's client sets these two itself, to the same values.
            if (!name.matches("(?i)Host|Content-Length")) {
                values.forEach(value -> request.header(name, value));
            }
        });
        return request;
    }
}
