package io.flinkdelta.common.io;

import static org.assertj.core.api.Assertions.assertThat;

import io.flinkdelta.testing.Tables;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LocationTest {
    @ParameterizedTest
    @CsvSource({
        "5123, 5123, true",
        "5123, 5000, true",
        "5000, 5999, true",
        "5123, 5124, false",
        "5000, 6000, false",
        "4999, 5000, false"
    })
    void aTimeMayComeInSecondsOnceAndInMillisecondsThen(long first, long second, boolean isSame) {
        FileInfo file = new FileInfo("f", 1, first);

        assertThat(file.isSameFileAs(new FileInfo("f", 1, second))).isEqualTo(isSame);
        assertThat(file.isSameFileAs(new FileInfo("f", 2, second))).isFalse();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"/lake/t", "/lake/t/", "//lake//t//", "file:/lake/t", "file:///lake//t/", "file:////lake/x/../t"
            })
    void spellingsOfOneFolderAreEqual(String typed) throws IOException {
        assertThat(Tables.locate(typed)).isEqualTo(Tables.locate("/lake/t")).hasToString("file:/lake/t");
    }

    @Test
    void aRelativePathIsFixedWhereItWasTyped() throws IOException {
        assertThat(Tables.locate("lake")).hasToString("file:" + Path.of("lake").toAbsolutePath());
    }

    @ParameterizedTest
    @CsvSource({
        "ts=13%253A00%20x/f,   file:/lake/t/ts=13%3A00 x/f",
        "a+b/100%25/%C3%A9,    file:/lake/t/a+b/100%/é",
        "raw blank[1]/50%/f,   file:/lake/t/raw blank[1]/50%/f",
        "ts=13:00/f?x#y,       file:/lake/t/ts=13:00/f?x#y",
        "/elsewhere/f,         file:/elsewhere/f",
        "s3://bucket/a%20b/f,  s3://bucket/a b/f",
        "s3://key:secret@bucket/f,  s3://bucket/f",
        "abfss://box@account/f,  abfss://box@account/f"
    })
    void logPathsAreDecodedOnce(String logPath, String shown) throws IOException {
        assertThat(Tables.locate("/lake/t").resolve(logPath)).hasToString(shown);
    }
}
