package io.flinkdelta.flink.table.options;

import io.flinkdelta.common.io.RetryPolicy;
import java.io.Serializable;
import java.time.Duration;
import java.time.LocalTime;
import java.time.OffsetTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.connector.source.lookup.LookupOptions;
import org.apache.flink.table.connector.source.lookup.cache.trigger.CacheReloadTrigger;
import org.apache.flink.table.connector.source.lookup.cache.trigger.PeriodicCacheReloadTrigger;
import org.apache.flink.table.connector.source.lookup.cache.trigger.PeriodicCacheReloadTrigger.ScheduleMode;
import org.apache.flink.table.connector.source.lookup.cache.trigger.TimedCacheReloadTrigger;
import org.jspecify.annotations.Nullable;

/**
 * The {@code lookup.*} options. Flink defines all of them except the size.
 *
 * @param retries for a whole load of the cache, after its requests have used up their own retries
 * @param maxSize the bytes that a version's rows may take, or null for no limit
 */
@Internal
public record LookupCacheOptions(
        CacheReloadTrigger schedule,
        RetryPolicy retries,
        @Nullable Long maxSize) implements Serializable {
    private static final Duration DEFAULT_INTERVAL = Duration.ofMinutes(1);
    private static final Duration FIRST_RETRY_DELAY = Duration.ofMillis(200);

    static LookupCacheOptions parse(OptionReader options) {
        if (options.isSet(LookupOptions.CACHE_TYPE)) {
            options.check(
                    LookupOptions.CACHE_TYPE,
                    "FULL, since a Delta table has no index by which to look one key up",
                    LookupOptions.LookupCacheType.FULL::equals);
        }
        return new LookupCacheOptions(
                schedule(options),
                new RetryPolicy(
                        options.atLeast(0, LookupOptions.MAX_RETRIES).orElseThrow(), FIRST_RETRY_DELAY, 2, null),
                options.bytes(DeltaOptions.LOOKUP_MAX_SIZE).orElse(null));
    }

    private static CacheReloadTrigger schedule(OptionReader options) {
        ConfigOption<LookupOptions.ReloadStrategy> strategyOption = LookupOptions.FULL_CACHE_RELOAD_STRATEGY;
        ConfigOption<Duration> intervalOption = LookupOptions.FULL_CACHE_PERIODIC_RELOAD_INTERVAL;
        ConfigOption<String> timeOption = LookupOptions.FULL_CACHE_TIMED_RELOAD_ISO_TIME;
        boolean hasStrategy = options.isSet(strategyOption);
        boolean isTimed = options.choice(strategyOption) == LookupOptions.ReloadStrategy.TIMED;
        Duration interval = options.duration(intervalOption).orElse(DEFAULT_INTERVAL);
        ScheduleMode mode = options.choice(LookupOptions.FULL_CACHE_PERIODIC_RELOAD_SCHEDULE_MODE);
        TemporalAccessor time = options.parse(
                        timeOption,
                        "a time of day in ISO 8601, such as 03:30 or 03:30+01:00",
                        text -> DateTimeFormatter.ISO_TIME.parseBest(text, OffsetTime::from, LocalTime::from))
                .orElse(null);
        int days = options.atLeast(1, LookupOptions.FULL_CACHE_TIMED_RELOAD_INTERVAL_IN_DAYS)
                .orElseThrow();
        // As in Flink, the other strategy's options are ignored, so that a hint can switch the strategy.
        if (hasStrategy ? !isTimed : time == null) {
            return new PeriodicCacheReloadTrigger(interval, mode);
        } else if (time == null) {
            throw new ValidationException(
                    "The option %s needs a time. Set '%s'.".formatted(options.quote(strategyOption), timeOption.key()));
        } else if (!hasStrategy && options.isSet(intervalOption)) {
            throw options.contradiction(intervalOption, timeOption);
        }
        return time instanceof OffsetTime zoned
                ? new TimedCacheReloadTrigger(zoned, days)
                : new TimedCacheReloadTrigger((LocalTime) time, days);
    }
}
