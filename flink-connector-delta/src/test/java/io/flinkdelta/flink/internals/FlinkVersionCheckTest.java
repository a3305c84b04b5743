package io.flinkdelta.flink.internals;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("flink-internals")
class FlinkVersionCheckTest {
    @Test
    void anUntestedFlinkIsRefusedUnlessItIsAllowed() {
        assertThatThrownBy(() -> FlinkVersionCheck.check(new Configuration(), "2.4"))
                .hasMessageContainingAll("2.1, 2.2, 2.3", "runs on 2.4", "delta.allow-untested-flink");
        Assertions.assertThatNoException()
                .isThrownBy(() -> FlinkVersionCheck.check(
                        Configuration.fromMap(Map.of("delta.allow-untested-flink", "true")), "2.4"));
    }
}
