package io.flinkdelta.flink.internals;

import java.util.List;
import org.apache.flink.FlinkVersion;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.api.ValidationException;

/**
 * Refuses a version of Flink on which the classes of this package have not been tested. There, they could give wrong
 * rows without an error.
 */
@Internal
public final class FlinkVersionCheck {
    /** A setting of the session or the cluster. */
    public static final ConfigOption<Boolean> ALLOW_UNTESTED =
            ConfigOptions.key("delta.allow-untested-flink").booleanType().defaultValue(false);

    /** Add a version here when {@code .ci/run} tests it. */
    static final List<String> TESTED = List.of("2.1", "2.2", "2.3");

    private FlinkVersionCheck() {}

    public static void check(ReadableConfig session) {
        check(session, FlinkVersion.current().toString());
    }

    static void check(ReadableConfig session, String version) {
        if (!TESTED.contains(version) && !session.get(ALLOW_UNTESTED)) {
            throw new ValidationException(
                    ("This Delta connector is tested on Flink %s, but runs on %s. It relies on how Flink's planner works inside, "
                                    + "so a query could read the wrong version of a table. Upgrade the connector, or set '%s' to 'true' to take that risk.")
                            .formatted(String.join(", ", TESTED), version, ALLOW_UNTESTED.key()));
        }
    }
}
