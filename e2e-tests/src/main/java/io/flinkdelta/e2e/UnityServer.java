package io.flinkdelta.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.Closeable;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.Signature;
import java.security.spec.PKCS8EncodedKeySpec;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * A new catalog with the schema {@code shop}, on the Unity Catalog server that {@code servers/run} has started. Its tables are
 * in a new bucket.
 */
final class UnityServer implements Closeable {
    static final String PORT_VARIABLE = "TEST_UNITY_PORT";
    static final String API = "/api/2.1/unity-catalog";
    static final ObjectMapper JSON = new ObjectMapper();

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final Bucket bucket = new Bucket();
    private final String catalog = bucket.name().replace('-', '_').substring(0, 13);
    private final String adminToken = token("admin", Duration.ofDays(1));

    UnityServer() throws IOException, InterruptedException {
        String s3 = "http://127.0.0.1:" + Bucket.serverPort();
        call(
                "POST",
                API + "/credentials",
                Map.of(
                        "name",
                        catalog,
                        "purpose",
                        "STORAGE",
                        "s3_compatible_access_key",
                        Map.of(
                                "access_key_id",
                                Bucket.KEY,
                                "secret_access_key",
                                Bucket.SECRET,
                                "sts_endpoint",
                                s3,
                                "role_arn",
                                "arn:aws:iam::000000000000:role/tests")));
        call(
                "POST",
                API + "/external-locations",
                Map.of(
                        "name",
                        catalog,
                        "url",
                        "s3://" + bucket.name(),
                        "credential_name",
                        catalog,
                        "endpoint",
                        s3,
                        "path_style_access",
                        true));
        call("POST", API + "/catalogs", Map.of("name", catalog, "storage_root", "s3://" + bucket.name() + "/managed"));
        call("POST", API + "/schemas", Map.of("name", "shop", "catalog_name", catalog, "comment", "What we sell"));
    }

    static int port() {
        return Integer.parseInt(System.getenv(PORT_VARIABLE));
    }

    Bucket bucket() {
        return bucket;
    }

    String catalog() {
        return catalog;
    }

    String adminToken() {
        return adminToken;
    }

    /** Issues a token with the key of this server, as its own login does. A negative lifetime gives an expired token. */
    static String token(String user, Duration lifetime) throws IOException {
        Base64.Encoder base64 = Base64.getUrlEncoder().withoutPadding();
        Map<String, Object> claims = Map.of(
                "sub",
                user,
                "iss",
                "internal",
                "type",
                "ACCESS",
                "jti",
                UUID.randomUUID().toString(),
                "exp",
                Instant.now().plus(lifetime).getEpochSecond());
        String signed = base64.encodeToString(JSON.writeValueAsBytes(Map.of("alg", "RS512", "typ", "JWT"))) + "."
                + base64.encodeToString(JSON.writeValueAsBytes(claims));
        try {
            byte[] key = Files.readAllBytes(Path.of(System.getenv("TEST_UNITY_CONF"), "private_key.der"));
            Signature signature = Signature.getInstance("SHA512withRSA");
            signature.initSign(KeyFactory.getInstance("RSA").generatePrivate(new PKCS8EncodedKeySpec(key)));
            signature.update(signed.getBytes(UTF_8));
            return signed + "." + base64.encodeToString(signature.sign());
        } catch (GeneralSecurityException e) {
            throw new IOException(e);
        }
    }

    /** Creates a user who may read only the given tables, and returns the user's name. */
    String createReader(String... tables) throws IOException, InterruptedException {
        String user = UUID.randomUUID() + "@example.com";
        call(
                "POST",
                "/api/1.0/unity-control/scim2/Users",
                Map.of("displayName", user, "emails", List.of(Map.of("value", user, "primary", true))));
        grant(user, "USE CATALOG", "catalog/" + catalog);
        grant(user, "USE SCHEMA", "schema/" + catalog + ".shop");
        for (String table : tables) {
            grant(user, "SELECT", "table/" + catalog + ".shop." + table);
        }
        return user;
    }

    private void grant(String user, String privilege, String object) throws IOException, InterruptedException {
        call(
                "PATCH",
                API + "/permissions/" + object,
                Map.of("changes", List.of(Map.of("principal", user, "add", List.of(privilege), "remove", List.of()))));
    }

    /** Registers a table without columns. */
    void createExternal(String name, String format, String location) throws IOException, InterruptedException {
        call(
                "POST",
                API + "/tables",
                Map.of(
                        "name",
                        name,
                        "catalog_name",
                        catalog,
                        "schema_name",
                        "shop",
                        "table_type",
                        "EXTERNAL",
                        "data_source_format",
                        format,
                        "storage_location",
                        location,
                        "columns",
                        List.of(),
                        "comment",
                        "Registered as " + name));
    }

    /** Makes a request as the administrator. */
    JsonNode call(String method, String path, Map<String, ?> body) throws IOException, InterruptedException {
        HttpResponse<String> response = http.send(
                HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port() + path))
                        .header("Authorization", "Bearer " + adminToken)
                        .header("Content-Type", "application/json")
                        .method(method, HttpRequest.BodyPublishers.ofString(JSON.writeValueAsString(body)))
                        .build(),
                HttpResponse.BodyHandlers.ofString());
        if (response.statusCode() / 100 != 2) {
            throw new IOException("%s %s: %d %s".formatted(method, path, response.statusCode(), response.body()));
        }
        return response.body().startsWith("{") ? JSON.readTree(response.body()) : JSON.createObjectNode();
    }

    @Override
    public void close() {
        bucket.close();
    }
}
