package io.flinkdelta.flink.table.options;

import static org.apache.flink.configuration.ConfigOptions.key;

import io.flinkdelta.delta.scan.spec.OnChange;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.FallbackKey;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.table.connector.source.lookup.LookupOptions;
import org.apache.flink.table.factories.FactoryUtil;

/**
 * The options of a Delta table. Fallback keys are the spellings of Spark, Delta's sink and the retired source.
 * docs/options.md explains each option.
 */
@Internal
public final class DeltaOptions {
    public static final String CONNECTOR = "delta";

    public static final ConfigOption<String> PATH =
            key("path").stringType().noDefaultValue().withFallbackKeys("table-path", "table_path");

    public static final ConfigOption<String> UNITY_TABLE =
            key("unity.table").stringType().noDefaultValue().withFallbackKeys("unitycatalog.table_name", "table_name");
    public static final ConfigOption<String> MODE =
            key("scan.mode").stringType().defaultValue("auto").withFallbackKeys("mode");
    public static final ConfigOption<Long> VERSION =
            key("scan.version").longType().noDefaultValue().withFallbackKeys("versionAsOf");
    public static final ConfigOption<String> TIMESTAMP =
            key("scan.timestamp").stringType().noDefaultValue().withFallbackKeys("timestampAsOf");
    static final ConfigOption<String> STARTING_VERSION =
            key("scan.starting-version").stringType().noDefaultValue().withFallbackKeys("startingVersion");
    static final ConfigOption<String> STARTING_TIMESTAMP =
            key("scan.starting-timestamp").stringType().noDefaultValue().withFallbackKeys("startingTimestamp");
    static final ConfigOption<Long> ENDING_VERSION =
            key("scan.ending-version").longType().noDefaultValue().withFallbackKeys("endingVersion");
    static final ConfigOption<String> ENDING_TIMESTAMP =
            key("scan.ending-timestamp").stringType().noDefaultValue().withFallbackKeys("endingTimestamp");
    static final ConfigOption<Duration> POLL_INTERVAL = key("scan.poll-interval")
            .durationType()
            .defaultValue(Duration.ofSeconds(1))
            .withFallbackKeys("updateCheckIntervalMillis");

    static final ConfigOption<OnChange> ON_CHANGE =
            key("scan.on-change").enumType(OnChange.class).defaultValue(OnChange.FAIL);
    static final ConfigOption<Boolean> IGNORE_DELETES =
            key("ignoreDeletes").booleanType().noDefaultValue();
    static final ConfigOption<Boolean> SKIP_CHANGE_COMMITS =
            key("skipChangeCommits").booleanType().noDefaultValue();
    static final ConfigOption<Boolean> IGNORE_CHANGES =
            key("ignoreChanges").booleanType().noDefaultValue();
    static final ConfigOption<Boolean> READ_CHANGE_FEED =
            key("readChangeFeed").booleanType().noDefaultValue();

    static final ConfigOption<MemorySize> SPLIT_SIZE =
            key("scan.split.target-size").memoryType().defaultValue(MemorySize.ofMebiBytes(128));
    static final ConfigOption<Integer> RATE_LIMIT =
            key("scan.rate-limit.rows-per-second").intType().noDefaultValue();
    static final ConfigOption<Boolean> SKIPPING =
            key("scan.skipping.enabled").booleanType().defaultValue(true);
    static final ConfigOption<Boolean> PARTITION_LIKE_SKIPPING =
            key("scan.skipping.partition-like.enabled").booleanType().defaultValue(true);
    static final ConfigOption<Boolean> CHECKSUMS =
            key("log.checksum.enabled").booleanType().defaultValue(true);
    static final ConfigOption<String> PARTITION_ZONE =
            key("partition.time-zone").stringType().noDefaultValue();
    static final ConfigOption<OnMismatch> ON_MISMATCH =
            key("variant.on-mismatch").enumType(OnMismatch.class).defaultValue(OnMismatch.FAIL);
    public static final ConfigOption<Boolean> LOSSLESS =
            key("variant.lossless").booleanType().defaultValue(false);

    static final ConfigOption<Integer> MAX_RETRIES =
            key("storage.max-retries").intType().defaultValue(3);
    static final ConfigOption<Duration> RETRY_DELAY =
            key("storage.retry-delay").durationType().defaultValue(Duration.ofMillis(100));
    static final ConfigOption<Duration> MAX_RETRY_DURATION =
            key("storage.max-retry-duration").durationType().defaultValue(Duration.ofSeconds(30));
    static final ConfigOption<Duration> REQUEST_TIMEOUT =
            key("storage.request-timeout").durationType().defaultValue(Duration.ofMinutes(5));

    static final ConfigOption<Duration> METASTORE_TIMEOUT =
            key("metastore.request-timeout").durationType().defaultValue(Duration.ofSeconds(10));
    static final ConfigOption<MemorySize> LOOKUP_MAX_SIZE =
            key("lookup.full-cache.max-size").memoryType().noDefaultValue();

    private static final List<ConfigOption<?>> SCAN = List.of(
            PATH,
            UNITY_TABLE,
            MODE,
            VERSION,
            TIMESTAMP,
            STARTING_VERSION,
            STARTING_TIMESTAMP,
            ENDING_VERSION,
            ENDING_TIMESTAMP,
            POLL_INTERVAL,
            ON_CHANGE,
            IGNORE_DELETES,
            SKIP_CHANGE_COMMITS,
            IGNORE_CHANGES,
            READ_CHANGE_FEED,
            FactoryUtil.SOURCE_PARALLELISM,
            SPLIT_SIZE,
            RATE_LIMIT,
            SKIPPING,
            PARTITION_LIKE_SKIPPING,
            CHECKSUMS,
            PARTITION_ZONE,
            ON_MISMATCH,
            LOSSLESS,
            MAX_RETRIES,
            RETRY_DELAY,
            MAX_RETRY_DURATION,
            REQUEST_TIMEOUT,
            METASTORE_TIMEOUT,
            LookupOptions.CACHE_TYPE,
            LookupOptions.MAX_RETRIES,
            LOOKUP_MAX_SIZE,
            LookupOptions.FULL_CACHE_RELOAD_STRATEGY,
            LookupOptions.FULL_CACHE_PERIODIC_RELOAD_INTERVAL,
            LookupOptions.FULL_CACHE_PERIODIC_RELOAD_SCHEDULE_MODE,
            LookupOptions.FULL_CACHE_TIMED_RELOAD_ISO_TIME,
            LookupOptions.FULL_CACHE_TIMED_RELOAD_INTERVAL_IN_DAYS);

    /** Every option with a fixed key, including those that Flink defines. */
    public static final List<ConfigOption<?>> ALL =
            Stream.concat(SCAN.stream(), ConnectionOptions.ALL.stream()).toList();

    /** Flink's own options, and those of Delta's sink and the retired source, which may share the DDL. */
    private static final Pattern IGNORED = Pattern.compile(
            "connector|property-version|partitions|uid|name|primary_key|mergeSchema|write\\.mode"
                    + "|checkpoint\\.frequency|checksum\\.enable|updateCheckDelayMillis"
                    + "|(delta|scan\\.watermark|sink|file_rolling|schema_evolution|unitycatalog|io\\.unitycatalog)\\..+");

    enum OnMismatch {
        FAIL,
        NULL
    }

    private DeltaOptions() {}

    /** Returns an option's key, followed by its fallback keys. */
    public static List<String> spellings(ConfigOption<?> option) {
        Stream<String> fallbacks =
                StreamSupport.stream(option.fallbackKeys().spliterator(), false).map(FallbackKey::getKey);
        return Stream.concat(Stream.of(option.key()), fallbacks).toList();
    }

    /** Whether the source accepts the key without using it. */
    public static boolean isIgnored(String key) {
        return IGNORED.matcher(key).matches();
    }
}
