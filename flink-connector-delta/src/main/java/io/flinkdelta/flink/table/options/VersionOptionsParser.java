package io.flinkdelta.flink.table.options;

import io.flinkdelta.common.types.ParsedTime;
import io.flinkdelta.delta.scan.VersionOptions;
import io.flinkdelta.delta.scan.VersionSelector;
import java.time.ZoneId;
import java.util.Locale;
import java.util.Map;
import org.apache.flink.configuration.ConfigOption;
import org.jspecify.annotations.Nullable;

/** Parses the options that choose which versions are read. */
final class VersionOptionsParser {
    private static final String VERSION_NUMBER = "a version number, 0 or more";

    private static final Map<String, VersionOptions.Mode> MODES = Map.of(
            "auto",
            VersionOptions.Mode.AUTO,
            "bounded",
            VersionOptions.Mode.BOUNDED,
            "batch",
            VersionOptions.Mode.BOUNDED,
            "continuous",
            VersionOptions.Mode.CONTINUOUS,
            "streaming",
            VersionOptions.Mode.CONTINUOUS);

    private final OptionReader options;
    private final ZoneId sessionZone;

    private VersionOptionsParser(OptionReader options, ZoneId sessionZone) {
        this.options = options;
        this.sessionZone = sessionZone;
    }

    static VersionOptions parse(OptionReader options, ZoneId sessionZone) {
        return new VersionOptionsParser(options, sessionZone).parse();
    }

    private VersionOptions parse() {
        VersionSelector snapshot = either(version(DeltaOptions.VERSION), time(DeltaOptions.TIMESTAMP));
        VersionSelector start = either(startingVersion(), time(DeltaOptions.STARTING_TIMESTAMP));
        VersionSelector end = either(version(DeltaOptions.ENDING_VERSION), time(DeltaOptions.ENDING_TIMESTAMP));
        VersionSelector first = either(snapshot, start);
        if (first != null && end != null && first.isAfter(end)) {
            throw first.contradicts(end);
        }
        VersionOptions.Mode mode = options.parse(
                        DeltaOptions.MODE,
                        OptionReader.oneOf(MODES.keySet().stream()),
                        text -> MODES.get(text.toLowerCase(Locale.ROOT)))
                .orElseThrow();
        return new VersionOptions(mode, options.quote(DeltaOptions.MODE), snapshot, start, end);
    }

    private @Nullable VersionSelector version(ConfigOption<Long> option) {
        return options.parse(
                        option, VERSION_NUMBER, number -> new VersionSelector.Version(number, options.quote(option)))
                .orElse(null);
    }

    private @Nullable VersionSelector startingVersion() {
        String option = options.quote(DeltaOptions.STARTING_VERSION);
        return options.<String, VersionSelector>parse(
                        DeltaOptions.STARTING_VERSION,
                        VERSION_NUMBER + ", earliest or latest",
                        text -> switch (text.toLowerCase(Locale.ROOT)) {
                            case "earliest" -> new VersionSelector.Earliest(option);
                            case "latest" -> new VersionSelector.Latest(option);
                            default -> new VersionSelector.Version(Long.parseLong(text), option);
                        })
                .orElse(null);
    }

    private @Nullable VersionSelector time(ConfigOption<String> option) {
        return options.parse(
                        option,
                        "a time in ISO 8601 or as yyyy-MM-dd[ HH:mm:ss[.fraction]]",
                        text -> new VersionSelector.Time(
                                ParsedTime.parse(text).toInstant(sessionZone), options.quote(option)))
                .orElse(null);
    }

    private static @Nullable VersionSelector either(@Nullable VersionSelector one, @Nullable VersionSelector other) {
        if (one != null && other != null) {
            throw one.contradicts(other);
        }
        return one != null ? one : other;
    }
}
