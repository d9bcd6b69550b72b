package dev.millrace.server.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.logging.Level;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;
import org.openqa.selenium.By;
import org.openqa.selenium.Dimension;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;
import org.openqa.selenium.logging.LoggingPreferences;

/** The installed Chromium, worked by keyboard alone. It can reach nothing but loopback. */
final class Browser implements AutoCloseable {
    private static final String PRESSABLE =
            "[...(document.querySelector('dialog') ?? document).querySelectorAll('button:enabled')]"
                    + ".filter(each => each.checkVisibility())";

    private final ChromeDriver driver;

    private Browser(ChromeDriver driver) {
        this.driver = driver;
    }

    /** Skips the test unless both programs are on the PATH. Naming them keeps Selenium from downloading any. */
    static Browser start() {
        Optional<File> chromium = onPath("chromium");
        Optional<File> chromedriver = onPath("chromedriver");
        assumeTrue(chromium.isPresent() && chromedriver.isPresent(), "needs chromium and chromedriver on the PATH");
        var options = new ChromeOptions()
                .setBinary(chromium.orElseThrow())
                .addArguments("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--no-proxy-server")
                .addArguments("--disable-background-networking", "--disable-component-update", "--disable-sync")
                .addArguments("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
                .addArguments("--disable-dev-shm-usage", "--force-prefers-reduced-motion", "--disable-popup-blocking");
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        var logs = new LoggingPreferences();
        logs.enable(LogType.BROWSER, Level.WARNING);
        options.setCapability(ChromeOptions.LOGGING_PREFS, logs);
        var service = new ChromeDriverService.Builder()
                .usingDriverExecutable(chromedriver.orElseThrow())
                .withTimeout(Duration.ofMinutes(2))
                .build();
        return new Browser(new ChromeDriver(service, options));
    }

    void open(String url) {
        driver.get(url);
    }

    void resize(int width) {
        driver.manage().window().setSize(new Dimension(width, 900));
    }

    /** Presses the first button of this label, in the open dialog if there is one. */
    void press(String label) {
        patiently().untilAsserted(() -> {
            Object button = driver.executeScript(
                    "return " + PRESSABLE + ".find(each => each.textContent === arguments[0])", label);
            assertThat(button).as("a button named %s", label).isNotNull();
            ((WebElement) button).sendKeys(Keys.ENTER);
        });
    }

    /** Presses the first element that a selector finds. */
    void activate(String selector) {
        patiently()
                .untilAsserted(
                        () -> driver.findElement(By.cssSelector(selector)).sendKeys(Keys.ENTER));
    }

    /** Returns the labels of the buttons that can be pressed. */
    List<String> pressable() {
        return ((List<?>) evaluate(PRESSABLE + ".map(each => each.textContent)"))
                .stream().map(String.class::cast).toList();
    }

    /** Presses a button that asks first, sees that the question says these things, and agrees. */
    void confirm(String label, String... said) {
        press(label);
        sees("dialog", label);
        Stream.of(said).forEach(text -> sees("dialog", text));
        agree(label);
    }

    void agree(String label) {
        press(label);
        patiently().until(() -> count("dialog") == 0);
    }

    /** Follows a link, and waits for the page with this heading. */
    void follow(String link, String heading) {
        patiently().untilAsserted(() -> driver.findElement(By.linkText(link)).sendKeys(Keys.ENTER));
        sees("h1", heading);
    }

    void type(String field, String text) {
        patiently().untilAsserted(() -> field(field).sendKeys(Keys.chord(Keys.CONTROL, "a"), Keys.BACK_SPACE, text));
    }

    /** Chooses the option that begins so. */
    void choose(String field, String option) {
        patiently().untilAsserted(() -> field(field).sendKeys(option));
    }

    void back() {
        driver.navigate().back();
    }

    /** Does something while further windows show a page, each with the given text. */
    void besideWindows(int windows, String text, Runnable action) {
        String first = driver.getWindowHandle();
        for (int i = 0; i < windows; i++) {
            // A window that a page opens gets a copy of its token.
            evaluate("void open(location.href, '_blank', 'popup')");
        }
        List<String> others = driver.getWindowHandles().stream()
                .filter(handle -> !handle.equals(first))
                .toList();
        try {
            assertThat(others).hasSize(windows);
            for (String handle : others) {
                driver.switchTo().window(handle);
                sees("main", text);
                assertThat(evaluate("document.hidden")).isEqualTo(false);
            }
            driver.switchTo().window(first);
            action.run();
        } finally {
            others.forEach(handle -> driver.switchTo().window(handle).close());
            driver.switchTo().window(first);
        }
    }

    /** Waits until a JavaScript expression is true. */
    void holds(String expression) {
        patiently()
                .untilAsserted(
                        () -> assertThat(evaluate(expression)).as(expression).isEqualTo(true));
    }

    void hasFocusOn(String selector) {
        holds("document.activeElement.matches('" + selector + "')");
    }

    /** Waits until an element shows all of these texts. */
    void sees(String selector, String... texts) {
        patiently().untilAsserted(() -> assertThat(text(selector)).contains(texts));
    }

    void seesNo(String selector, String text) {
        patiently().untilAsserted(() -> assertThat(text(selector)).doesNotContain(text));
    }

    void seesRows(int rows) {
        seesCount("tbody tr", rows);
    }

    void seesCount(String selector, int elements) {
        patiently().untilAsserted(() -> assertThat(count(selector)).as(selector).isEqualTo(elements));
    }

    int count(String selector) {
        return ((Number) driver.executeScript("return document.querySelectorAll(arguments[0]).length", selector))
                .intValue();
    }

    Object evaluate(String expression) {
        return driver.executeScript("return " + expression);
    }

    /** Returns the uncaught errors and breaches of the content security policy since the last call. */
    List<String> complaints() {
        return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
                .map(LogEntry::getMessage)
                .filter(message -> !message.contains("Failed to load resource"))
                .toList();
    }

    @Override
    public void close() {
        driver.quit();
    }

    /** Returns what the first such element shows. */
    String text(String selector) {
        return (String) driver.executeScript(
                "const found = document.querySelector(arguments[0]); return found.checkVisibility() ? found.innerText : ''",
                selector);
    }

    private WebElement field(String name) {
        return driver.findElement(By.cssSelector(":is(dialog, body:not(:has(dialog))) [name=" + name + "]"));
    }

    /** An element may not be there yet, or be replaced between finding and reading it. */
    private static ConditionFactory patiently() {
        return await().pollInSameThread()
                .pollDelay(Duration.ZERO)
                .atMost(Duration.ofMinutes(1))
                .ignoreExceptionsInstanceOf(WebDriverException.class);
    }

    private static Optional<File> onPath(String program) {
        return Pattern.compile(File.pathSeparator)
                .splitAsStream(System.getenv("PATH"))
                .map(directory -> new File(directory, program))
                .filter(File::canExecute)
                .findFirst();
    }
}
