package io.flinkdelta.flink.table.options;

import io.flinkdelta.flink.internals.AttachedOptions;
import io.flinkdelta.flink.internals.CompiledPlanOptions;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.factories.DynamicTableFactory;

/** Keeps the options that are secrets out of what Flink shows and stores, and finds them again. */
@Internal
public final class SecretOptions {
    private SecretOptions() {}

    /**
     * Returns the options that Flink may see. A table with those, or a copy of it, finds the secrets again in this
     * session.
     */
    public static Map<String, String> hide(Map<String, String> options) {
        return AttachedOptions.hide(options, ConnectionOptions::isSecret);
    }

    /**
     * Returns a declared table's options with its secrets. Those come from the DDL, from the table that it was copied
     * from, from the table's current declaration if a plan is being loaded, or from the configuration.
     */
    public static Map<String, String> resolve(DynamicTableFactory.Context context, Map<String, String> typed) {
        // Flink gives each query its own copy of a permanent or an anonymous table, and takes plans and lineage from
        // that copy.
        boolean isCopy =
                !context.isTemporary() || context.getObjectIdentifier().toList().size() == 1;
        if (isCopy && typed.keySet().stream().anyMatch(ConnectionOptions::isSecret)) {
            CompiledPlanOptions.replace(context.getCatalogTable().getOrigin(), hide(typed));
        }
        Map<String, String> options = new HashMap<>(typed);
        Map<String, String> current = context.getEnrichmentOptions();
        for (Map<String, String> source :
                List.of(AttachedOptions.original(typed), current, AttachedOptions.original(current))) {
            // A secret goes only to the server that it was given for.
            if (ConnectionOptions.addresses(source).equals(ConnectionOptions.addresses(typed))) {
                ConnectionOptions.SECRETS.forEach(
                        secret -> value(source, secret).ifPresent(value -> fill(options, secret, value)));
            }
        }
        return withConfigured(options, context.getConfiguration());
    }

    /** Adds the secrets that the options lack and the configuration has. */
    public static Map<String, String> withConfigured(Map<String, String> typed, ReadableConfig configuration) {
        Map<String, String> options = new HashMap<>(typed);
        for (ConfigOption<String> secret : ConnectionOptions.SECRETS) {
            owner(typed, secret)
                    .flatMap(
                            owner -> configuration.getOptional(ConnectionOptions.text(configurationKey(owner, secret))))
                    .ifPresent(value -> fill(options, secret, value));
        }
        return options;
    }

    private static String configurationKey(String owner, ConfigOption<String> secret) {
        return "delta.secrets." + owner + "." + secret.key();
    }

    /** A token belongs to a host, and any other secret to the id that goes with it. */
    private static Optional<String> owner(Map<String, String> typed, ConfigOption<String> secret) {
        Optional<String> clientId = value(typed, ConnectionOptions.OAUTH_CLIENT_ID);
        if (secret.equals(ConnectionOptions.UNITY_TOKEN)) {
            return value(typed, ConnectionOptions.URI)
                    .filter(uri -> clientId.isEmpty())
                    .map(uri -> uri.replaceFirst("^\\w+://", "")
                            .replaceFirst("[:/?].*", "")
                            .toLowerCase(Locale.ROOT));
        } else if (secret.equals(ConnectionOptions.OAUTH_CLIENT_SECRET)) {
            return clientId;
        }
        return value(
                typed,
                (secret.key().startsWith("s3.") ? ConnectionOptions.S3_KEYS : ConnectionOptions.GLUE_KEYS).accessKey());
    }

    private static Optional<String> value(Map<String, String> options, ConfigOption<String> option) {
        return DeltaOptions.spellings(option).stream()
                .flatMap(key -> Stream.ofNullable(options.get(key)))
                .map(String::strip)
                .findFirst();
    }

    private static void fill(Map<String, String> options, ConfigOption<String> option, String value) {
        if (value(options, option).isEmpty()) {
            options.put(option.key(), value);
        }
    }

    /** The error for an id whose secret has not been found. */
    static ValidationException missing(OptionReader options, ConfigOption<String> id, ConfigOption<String> secret) {
        return new ValidationException(
                "The option %s needs '%s' too, and a compiled plan does not store that. Set it in the table or the catalog, or in the configuration as '%s'."
                        .formatted(
                                options.quote(id),
                                secret.key(),
                                configurationKey(options.word(id).orElseThrow(), secret)));
    }
}
