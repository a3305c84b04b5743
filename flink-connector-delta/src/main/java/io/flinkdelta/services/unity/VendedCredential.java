package io.flinkdelta.services.unity;

import com.fasterxml.jackson.databind.JsonNode;
import io.flinkdelta.common.error.Secret;
import io.flinkdelta.common.io.Location;
import io.flinkdelta.services.storage.AwsKeys;
import io.flinkdelta.services.storage.AzureStore;
import io.flinkdelta.services.storage.GcsStore;
import io.flinkdelta.services.storage.ObjectStore;
import io.flinkdelta.services.storage.S3Endpoint;
import io.flinkdelta.services.storage.S3Store;
import io.flinkdelta.services.storage.StoreEndpoints;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A storage credential from the catalog.
 *
 * @param prefix the folder that it opens
 * @param expiry in epoch milliseconds, or {@link Long#MAX_VALUE} if the catalog has given none
 */
record VendedCredential(Location prefix, ObjectStore store, long expiry) {
    /** Leaves out entries of a kind that this connector cannot use. */
    static List<VendedCredential> ofDeltaApi(JsonNode response, StoreEndpoints endpoints) {
        List<VendedCredential> credentials = new ArrayList<>();
        for (JsonNode entry : response.path("storage-credentials")) {
            JsonNode config = entry.path("config");
            Location prefix = Location.parse(entry.path("prefix").asText());
            ObjectStore store = prefix.isOnS3()
                    ? s3(
                            config,
                            "s3.access-key-id",
                            "s3.secret-access-key",
                            "s3.session-token",
                            endpoints
                                    .s3()
                                    .orElse(endpoint(config, "s3.endpoint", "client.region", "s3.path-style-access")))
                    : other(prefix, config.path("azure.sas-token"), config.path("gcs.oauth-token"), endpoints);
            credentials.addAll(listOf(prefix, store, entry.path("expiration-time-ms")));
        }
        return credentials;
    }

    static List<VendedCredential> ofOlderApi(Location prefix, JsonNode response, StoreEndpoints endpoints) {
        JsonNode server = response.at("/external_location_settings/s3_compatible");
        ObjectStore store = prefix.isOnS3()
                ? s3(
                        response.path("aws_temp_credentials"),
                        "access_key_id",
                        "secret_access_key",
                        "session_token",
                        endpoints.s3().orElse(endpoint(server, "endpoint", "region", "path_style_access")))
                : other(
                        prefix,
                        response.at("/azure_user_delegation_sas/sas_token"),
                        response.at("/gcp_oauth_token/oauth_token"),
                        endpoints);
        return listOf(prefix, store, response.path("expiration_time"));
    }

    private static List<VendedCredential> listOf(Location prefix, @Nullable ObjectStore store, JsonNode expiry) {
        return store == null
                ? List.of()
                : List.of(new VendedCredential(prefix, store, expiry.asLong(0) > 0 ? expiry.asLong() : Long.MAX_VALUE));
    }

    private static S3Endpoint endpoint(JsonNode config, String uri, String region, String pathStyle) {
        String address = text(config.path(uri));
        return new S3Endpoint(
                address == null ? null : URI.create(address),
                text(config.path(region)),
                config.hasNonNull(pathStyle) ? config.path(pathStyle).asBoolean() : null);
    }

    private static @Nullable ObjectStore s3(
            JsonNode keys, String id, String secret, String session, S3Endpoint endpoint) {
        String accessKey = text(keys.path(id));
        Secret secretKey = secret(keys.path(secret));
        return accessKey == null || secretKey == null
                ? null
                : new S3Store(endpoint, new AwsKeys(accessKey, secretKey, secret(keys.path(session))));
    }

    private static @Nullable ObjectStore other(
            Location prefix, JsonNode azure, JsonNode gcs, StoreEndpoints endpoints) {
        Secret signature = secret(azure);
        Secret token = secret(gcs);
        if (signature != null && AzureStore.serves(prefix)) {
            return new AzureStore(endpoints.azure(), signature);
        }
        return token != null && GcsStore.serves(prefix) ? new GcsStore(endpoints.gcs(), token) : null;
    }

    private static @Nullable String text(JsonNode value) {
        return value.asText("").isBlank() ? null : value.asText().strip();
    }

    private static @Nullable Secret secret(JsonNode value) {
        String text = text(value);
        return text == null ? null : new Secret(text);
    }
}
