package io.flinkdelta.flink.table.options;

import static org.apache.flink.configuration.ConfigOptions.key;

import io.flinkdelta.common.error.Secret;
import io.flinkdelta.services.storage.AwsKeys;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.ConfigOption;
import org.jspecify.annotations.Nullable;

/**
 * The options that say how a table's catalog service and its storage are reached. Tables and catalogs share them. Fallback
 * keys are the spellings of Delta's sink, of Flink's S3 plugins and of Unity Catalog.
 */
@Internal
public final class ConnectionOptions {
    static final ConfigOption<String> URI = text("uri", "unitycatalog.endpoint", "endpoint");
    static final ConfigOption<String> UNITY_CATALOG = text("unity.catalog", "unitycatalog.name");
    static final ConfigOption<String> UNITY_TOKEN = text("unity.token", "unitycatalog.token", "token");
    static final ConfigOption<String> OAUTH_URI = text("unity.oauth.uri", "unitycatalog.oauth.uri");
    static final ConfigOption<String> OAUTH_CLIENT_ID = text("unity.oauth.client-id", "unitycatalog.oauth.client_id");
    static final ConfigOption<String> OAUTH_CLIENT_SECRET =
            text("unity.oauth.client-secret", "unitycatalog.oauth.client_secret");
    static final ConfigOption<String> OAUTH_SCOPE =
            key("unity.oauth.scope").stringType().defaultValue("all-apis");
    static final ConfigOption<CredentialSource> CREDENTIAL_SOURCE =
            key("credentials.source").enumType(CredentialSource.class).defaultValue(CredentialSource.UC);
    static final ConfigOption<String> AZURE_ENDPOINT = text("azure.endpoint");
    static final ConfigOption<String> GCS_ENDPOINT = text("gcs.endpoint");

    static final ConfigOption<String> S3_ENDPOINT = text("s3.endpoint", "fs.s3a.endpoint");
    static final ConfigOption<String> S3_REGION = text("s3.region", "s3.endpoint.region", "fs.s3a.endpoint.region");
    static final ConfigOption<Boolean> S3_PATH_STYLE = key("s3.path-style-access")
            .booleanType()
            .noDefaultValue()
            .withFallbackKeys("s3.path.style.access", "fs.s3a.path.style.access");
    static final KeyOptions S3_KEYS = new KeyOptions(
            text("s3.access-key", "s3.access.key", "s3.access-key-id", "fs.s3a.access.key"),
            text("s3.secret-key", "s3.secret.key", "s3.secret-access-key", "fs.s3a.secret.key"),
            text("s3.session-token", "fs.s3a.session.token"));

    /** Only a catalog takes these. */
    static final KeyOptions GLUE_KEYS =
            new KeyOptions(text("glue.access-key"), text("glue.secret-key"), text("glue.session-token"));

    static final List<ConfigOption<?>> UNITY = List.of(
            URI,
            UNITY_CATALOG,
            UNITY_TOKEN,
            OAUTH_URI,
            OAUTH_CLIENT_ID,
            OAUTH_CLIENT_SECRET,
            OAUTH_SCOPE,
            CREDENTIAL_SOURCE,
            AZURE_ENDPOINT,
            GCS_ENDPOINT);
    static final List<ConfigOption<?>> S3 = List.of(
            S3_ENDPOINT, S3_REGION, S3_PATH_STYLE, S3_KEYS.accessKey(), S3_KEYS.secretKey(), S3_KEYS.sessionToken());
    static final List<ConfigOption<?>> ALL =
            Stream.concat(UNITY.stream(), S3.stream()).toList();
    static final List<ConfigOption<String>> SECRETS = List.of(
            UNITY_TOKEN,
            OAUTH_CLIENT_SECRET,
            S3_KEYS.secretKey(),
            S3_KEYS.sessionToken(),
            GLUE_KEYS.secretKey(),
            GLUE_KEYS.sessionToken());

    /** Who gives the credentials for a Unity table's files. The names are those of Delta's sink. */
    enum CredentialSource {
        UC,
        AMBIENT
    }

    /** The three options that make up an AWS access key. */
    record KeyOptions(
            ConfigOption<String> accessKey, ConfigOption<String> secretKey, ConfigOption<String> sessionToken) {
        /** Returns null if none of them is set. */
        @Nullable AwsKeys parse(OptionReader options) {
            String id = options.word(accessKey).orElse(null);
            Secret secret = options.secret(secretKey).orElse(null);
            Secret token = options.secret(sessionToken).orElse(null);
            if (id != null && secret != null) {
                return new AwsKeys(id, secret, token);
            } else if (id != null) {
                throw SecretOptions.missing(options, accessKey, secretKey);
            } else if (secret != null || token != null) {
                throw options.lacks(secret != null ? secretKey : sessionToken, accessKey);
            }
            return null;
        }

        Map<String, String> toOptions(AwsKeys keys) {
            Map<String, String> options = new HashMap<>(Map.of(
                    accessKey.key(),
                    keys.accessKey(),
                    secretKey.key(),
                    keys.secretKey().value()));
            Optional.ofNullable(keys.sessionToken()).ifPresent(token -> options.put(sessionToken.key(), token.value()));
            return options;
        }
    }

    private ConnectionOptions() {}

    static ConfigOption<String> text(String name, String... fallbacks) {
        return key(name).stringType().noDefaultValue().withFallbackKeys(fallbacks);
    }

    static boolean isAmong(List<? extends ConfigOption<?>> options, String key) {
        return options.stream()
                .anyMatch(option -> DeltaOptions.spellings(option).contains(key));
    }

    public static boolean contains(String key) {
        return isAmong(ALL, key);
    }

    public static boolean isSecret(String key) {
        return isAmong(SECRETS, key);
    }

    /** Returns what the options say of where requests go, and as whom. It has no secret, and one spelling of each key. */
    public static Map<String, String> addresses(Map<String, String> typed) {
        Map<String, String> addresses = new TreeMap<>();
        for (ConfigOption<?> option : ALL) {
            DeltaOptions.spellings(option).stream()
                    .filter(key -> typed.containsKey(key) && !isSecret(key))
                    .forEach(key -> addresses.merge(
                            option.key(), typed.getOrDefault(key, "").strip(), String::concat));
        }
        return addresses;
    }
}
