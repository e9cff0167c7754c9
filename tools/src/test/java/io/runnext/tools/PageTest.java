package io.runnext.tools;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.security.auth.module.UnixSystem;
import io.runnext.testkit.Await;
import io.runnext.tools.report.Page;
import io.runnext.tools.report.Report;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;

/** The page in headless Chromium. */
class PageTest {
    private static ChromeDriver browser;

    @TempDir
    Path folder;

    @BeforeAll
    static void startBrowser() {
        var options = new ChromeOptions()
                .setBinary(Programs.require("chromium").toFile())
                .addArguments("--headless", "--disable-gpu", "--window-size=1280,1400", "--no-first-run")
                .addArguments("--disable-quic", "--disable-background-networking", "--disable-component-update")
                .addArguments("--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND");
        if (new UnixSystem().getUid() == 0) options.addArguments("--no-sandbox"); // it cannot start otherwise
        options.setCapability(ChromeOptions.LOGGING_PREFS, Map.of("browser", "ALL"));
        var driver = new ChromeDriverService.Builder()
                .usingDriverExecutable(Programs.require("chromedriver").toFile())
                .build();
        browser = new ChromeDriver(driver, options);
    }

    @AfterAll
    static void stopBrowser() {
        if (browser != null) browser.quit();
    }

    @AfterEach
    void noScriptFailedAndNothingWasFetched() {
        assertThat(browser.manage().logs().get("browser").getAll()).isEmpty();
    }

    private void open(Report report) throws IOException {
        browser.get(Files.writeString(folder.resolve("page.html"), Page.render(report))
                .toUri()
                .toString());
    }

    private static WebElement find(String selector) {
        return browser.findElement(By.cssSelector(selector));
    }

    /** Points at the middle of the first processor's lane. */
    private static String tooltipInTheMiddle() {
        WebElement canvas = find("#timeline");
        new Actions(browser)
                .moveToElement(canvas, 66, 36 - canvas.getSize().getHeight() / 2)
                .perform();
        return find("#tooltip").getText();
    }

    private static void awaitRange(String shown) throws InterruptedException {
        Await.until(shown, () -> find("#range").getText().equals(shown + " shown"));
    }

    @Test
    void markupInNamesAndStacksStaysText() throws Exception {
        open(Traces.report(Traces.hogAndWaiter(Traces.HOSTILE)));
        find("#hogs .unfold button").click();

        assertThat(find("#hogs .name").getText()).isEqualTo("G2 " + Traces.HOSTILE);
        assertThat(find("#hogs .stacks").getText()).contains("crunch" + Traces.HOSTILE);
        assertThat(tooltipInTheMiddle()).startsWith("G2 " + Traces.HOSTILE);
        assertThat(browser.getTitle()).isEqualTo("test · runnext trace");
        assertThat(browser.findElements(By.cssSelector("script, img"))).hasSize(2);
    }

    @Test
    void zoomingToADelayShowsWhatRanInstead() throws Exception {
        open(Traces.report(Traces.hogAndWaiter("hog")));
        awaitRange("100 ms");
        assertThat(tooltipInTheMiddle()).contains("G2 hog", "then: lost its processor");

        find("#delayed button").click();
        awaitRange("40 ms");
        assertThat(tooltipInTheMiddle()).contains("G2 hog", "ran 29 ms", "then: preempted");

        find("#zoom-in").click();
        awaitRange("20 ms");
        find("#zoom-all").click();
        awaitRange("100 ms");
    }

    @Test
    void aTruncatedTraceSaysSo() throws Exception {
        byte[] trace = Traces.hogAndWaiter("hog");
        open(Traces.report(Arrays.copyOf(trace, trace.length - 20)));

        assertThat(find("#warnings").getText()).contains("truncated");
        awaitRange("50 ms");
    }

    @Test
    void aTraceInWhichNothingHappensOpens() throws Exception {
        open(Traces.report(Traces.of(2, _ -> {})));

        assertThat(find("#hogs").getText()).contains("None in this trace");
    }

    @Test
    void aMillionEventsOpenWithinThreeSeconds() throws Exception {
        Report report = Traces.report(Traces.busy(340_000));
        browser.executeCdpCommand("Performance.enable", Map.of()); // its clocks start here
        open(report);
        var millis = (Number) browser.executeAsyncScript(
                "requestAnimationFrame(() => setTimeout(() => arguments[0](performance.now())))");

        System.out.println(report.summary().events() + " events were drawn after " + millis + " ms, with "
                + secondsOfPageThread() + " s of work");
        assertThat(report.summary().events()).isGreaterThan(1_000_000);
        assertThat(tooltipInTheMiddle()).contains("app.Shop.stage");
        assertThat(secondsOfPageThread()).isBetween(0.01, 3.0);
    }

    /** The processor time of the thread that parses and draws, which other programs do not stretch. */
    private static double secondsOfPageThread() {
        var metrics = (List<?>)
                browser.executeCdpCommand("Performance.getMetrics", Map.of()).get("metrics");
        return metrics.stream()
                .map(metric -> (Map<?, ?>) metric)
                .filter(metric -> "ThreadTime".equals(metric.get("name")))
                .mapToDouble(metric -> ((Number) metric.get("value")).doubleValue())
                .sum();
    }
}
