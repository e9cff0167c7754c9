package io.runnext.bench.report;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;

/** How reports write numbers. */
final class Numbers {
    private Numbers() {}

    /** Three significant digits, which is already more than the noise allows. */
    static String figure(double value) {
        BigDecimal rounded = BigDecimal.valueOf(value).round(new MathContext(3)).stripTrailingZeros();
        return String.format(Locale.ROOT, "%,." + Math.max(0, rounded.scale()) + "f", rounded);
    }

    static String lead(double value) {
        return String.format(Locale.ROOT, value < 10 ? "%.2fx" : "%.1fx", value);
    }
}
