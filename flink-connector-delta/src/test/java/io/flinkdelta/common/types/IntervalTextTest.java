package io.flinkdelta.common.types;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flinkdelta.common.types.ColumnType.Primitive;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class IntervalTextTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            year to month    | INTERVAL '1-6' YEAR TO MONTH                        | 18
            year to month    | INTERVAL '-178956970-8' YEAR TO MONTH               | -2147483648
            year             | INTERVAL '-2' YEAR                                  | -24
            month            | interval -'-14' month                               | 14
            day to second    | INTERVAL '1 12:24:36.000022' DAY TO SECOND          | 131076000022
            day to second    | INTERVAL '-106751991 04:00:54.775808' DAY TO SECOND | -9223372036854775808
            day              | INTERVAL '2' DAY                                    | 172800000000
            day to hour      | INTERVAL '0 01' DAY TO HOUR                         | 3600000000
            day to minute    | INTERVAL '-0 00:01' DAY TO MINUTE                   | -60000000
            hour             | INTERVAL '25' HOUR                                  | 90000000000
            hour to minute   | INTERVAL '25:01' HOUR TO MINUTE                     | 90060000000
            hour to second   | INTERVAL '00:00:01' HOUR TO SECOND                  | 1000000
            minute           | INTERVAL '61' MINUTE                                | 3660000000
            minute to second | INTERVAL '01:01.5' MINUTE TO SECOND                 | 61500000
            second           | INTERVAL '-00.000001' SECOND                        | -1
            """)
    void everySpellingCountsMonthsOrMicroseconds(String fields, String literal, long count) {
        assertThat(IntervalParser.parse(literal, IntervalParser.type("interval " + fields)))
                .isEqualTo(count);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "interval",
                "interval month to second",
                "interval second to day",
                "interval day to day",
                "INTERVAL YEAR"
            })
    void otherNamesAreNoType(String name) {
        assertThat(IntervalParser.type(name)).isNull();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "18",
                "INTERVAL '1' DAY",
                "INTERVAL '1-12' YEAR TO MONTH",
                "INTERVAL '1' YEAR TO MONTH",
                "INTERVAL '178956970-8' YEAR TO MONTH"
            })
    void otherTextIsNoValue(String text) {
        assertThatThrownBy(() -> IntervalParser.parse(text, Primitive.MONTHS_INTERVAL))
                .isInstanceOf(IllegalArgumentException.class);
    }
}
