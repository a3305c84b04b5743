package io.flinkdelta.flink.table.options;

import static java.util.stream.Collectors.joining;

import io.flinkdelta.common.error.Secret;
import io.flinkdelta.flink.table.options.ConnectionOptions.CredentialSource;
import io.flinkdelta.services.storage.StoreEndpoints;
import io.flinkdelta.services.unity.UnityApi;
import io.flinkdelta.services.unity.UnityLogin;
import io.flinkdelta.services.unity.UnityTable;
import io.flinkdelta.services.unity.UnityTableName;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.catalog.ObjectIdentifier;
import org.jspecify.annotations.Nullable;

/** Parses the options that name a table of Unity Catalog, and those that log in to it. */
@Internal
public final class UnityOptions {
    private UnityOptions() {}

    /** Whether the options name a Unity table. Beside a path, Delta's sink ignores its options for Unity, and so does this. */
    static boolean namesTable(OptionReader options) {
        if (options.isSet(DeltaOptions.PATH) && options.keys().contains(DeltaOptions.UNITY_TABLE.key())) {
            throw options.contradiction(DeltaOptions.PATH, DeltaOptions.UNITY_TABLE);
        }
        return !options.isSet(DeltaOptions.PATH)
                && (options.isSet(DeltaOptions.UNITY_TABLE) || options.isSet(ConnectionOptions.URI));
    }

    /**
     * Completes a Unity table's name. A part that the options leave out is taken from the name of the Flink table, as Delta's
     * sink does.
     */
    public static Map<String, String> withFullName(Map<String, String> typed, ObjectIdentifier declared) {
        OptionReader options = new OptionReader(typed);
        if (!namesTable(options)) {
            return typed;
        }
        List<String> given = options.parse(
                        DeltaOptions.UNITY_TABLE, "a name such as catalog.schema.table", UnityOptions::split)
                .orElse(List.of());
        List<String> defaults = List.of(
                options.word(ConnectionOptions.UNITY_CATALOG).orElse(declared.getCatalogName()),
                declared.getDatabaseName(),
                declared.getObjectName());
        Map<String, String> completed = new HashMap<>(typed);
        completed.keySet().removeAll(DeltaOptions.spellings(DeltaOptions.UNITY_TABLE));
        completed.put(
                DeltaOptions.UNITY_TABLE.key(),
                Stream.concat(defaults.stream().limit(3 - given.size()), given.stream())
                        .collect(joining(".")));
        return completed;
    }

    private static @Nullable List<String> split(String name) {
        List<String> parts = List.of(name.replace("`", "").split("\\.", -1));
        return parts.size() <= 3 && parts.stream().allMatch(UnityTableName::isValidPart) ? parts : null;
    }

    /** Returns the name in the options of a Unity table. */
    public static UnityTableName tableName(Map<String, String> typed) {
        return tableName(new OptionReader(typed));
    }

    private static UnityTableName tableName(OptionReader options) {
        return options.parse(DeltaOptions.UNITY_TABLE, "a name such as catalog.schema.table", text -> {
                    List<String> parts = split(text);
                    return parts != null && parts.size() == 3
                            ? new UnityTableName(parts.get(0), parts.get(1), parts.get(2))
                            : null;
                })
                .orElseThrow(() -> options.lacks(ConnectionOptions.URI, DeltaOptions.UNITY_TABLE));
    }

    static TableResolver resolver(OptionReader options, StorageOptions storage) {
        UnityTableName name = tableName(options);
        UnityApi api = api(options, storage, DeltaOptions.UNITY_TABLE);
        UnityTable.Vending vending = vending(options, storage);
        return () -> UnityTable.open(api, name, storage.io(), vending);
    }

    /** {@code reason} is the option that calls for a Unity server. */
    static UnityApi api(OptionReader options, StorageOptions storage, ConfigOption<?> reason) {
        String address = options.baseUrl(ConnectionOptions.URI)
                .orElseThrow(() -> options.lacks(reason, ConnectionOptions.URI))
                .toString();
        URI uri = URI.create(address.replaceFirst(Pattern.quote(UnityApi.BASE_PATH) + "(/.*)?$", ""));
        return new UnityApi(storage.catalogServer(options, "Unity Catalog", uri), login(options));
    }

    /** Returns null if the catalog is not asked for credentials. */
    static UnityTable.@Nullable Vending vending(OptionReader options, StorageOptions storage) {
        if (options.choice(ConnectionOptions.CREDENTIAL_SOURCE) == CredentialSource.AMBIENT) {
            return null;
        } else if (storage.s3Keys() != null) {
            throw new ValidationException(
                    "The option %s would not be used, because Unity Catalog gives the storage credentials. Remove the keys, or set 'credentials.source' to 'ambient'."
                            .formatted(options.quote(ConnectionOptions.S3_KEYS.accessKey())));
        }
        StoreEndpoints endpoints = new StoreEndpoints(
                storage.s3(),
                options.baseUrl(ConnectionOptions.AZURE_ENDPOINT).orElse(null),
                options.baseUrl(ConnectionOptions.GCS_ENDPOINT).orElse(null));
        return new UnityTable.Vending(endpoints, storage.requests());
    }

    private static UnityLogin login(OptionReader options) {
        ConfigOption<String> oauth = Stream.of(
                        ConnectionOptions.OAUTH_URI,
                        ConnectionOptions.OAUTH_CLIENT_ID,
                        ConnectionOptions.OAUTH_CLIENT_SECRET)
                .filter(options::isSet)
                .findFirst()
                .orElse(null);
        if (oauth == null) {
            return options.<String, UnityLogin>parse(
                            ConnectionOptions.UNITY_TOKEN,
                            "one word of printable ASCII characters",
                            UnityOptions::token)
                    .orElse(new UnityLogin.None());
        } else if (options.isSet(ConnectionOptions.UNITY_TOKEN)) {
            throw options.contradiction(ConnectionOptions.UNITY_TOKEN, oauth);
        }
        return new UnityLogin.OAuth(
                options.httpUrl(ConnectionOptions.OAUTH_URI)
                        .orElseThrow(() -> options.lacks(oauth, ConnectionOptions.OAUTH_URI)),
                options.word(ConnectionOptions.OAUTH_CLIENT_ID)
                        .orElseThrow(() -> options.lacks(oauth, ConnectionOptions.OAUTH_CLIENT_ID)),
                options.secret(ConnectionOptions.OAUTH_CLIENT_SECRET)
                        .orElseThrow(() -> SecretOptions.missing(
                                options, ConnectionOptions.OAUTH_CLIENT_ID, ConnectionOptions.OAUTH_CLIENT_SECRET)),
                options.check(ConnectionOptions.OAUTH_SCOPE, "one or more scopes", text -> !text.isEmpty())
                        .orElseThrow());
    }

    /** Tokens are often copied from a header, with its scheme. */
    private static @Nullable UnityLogin token(String text) {
        String token = text.replaceFirst("(?i)^Bearer +", "");
        return token.matches("[!-~]+") ? new UnityLogin.Token(new Secret(token)) : null;
    }
}
