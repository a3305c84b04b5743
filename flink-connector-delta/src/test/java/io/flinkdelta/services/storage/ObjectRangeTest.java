package io.flinkdelta.services.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ObjectRangeTest {
    @Test
    void aServerMaySendTheWholeObject() throws IOException {
        ObjectRange range = ObjectRange.of(1, 2, null, new byte[] {0, 1, 2, 3});

        assertThat(range.bytes()).containsExactly(1, 2);
        assertThat(range.objectSize()).isEqualTo(4);
    }

    @ParameterizedTest
    @CsvSource({"bytes 0-3/20, 4", "bytes 10-12/20, 3", "bytes 10-13/20, 3", "bytes 10-13/*, 4"})
    void anyOtherRangeIsAFailureOfTheStore(String sent, int length) {
        assertThat(catchThrowable(() -> ObjectRange.of(10, 4, sent, new byte[length])))
                .hasMessageContaining("when asked for bytes=10-13");
    }
}
