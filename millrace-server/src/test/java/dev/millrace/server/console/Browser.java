package dev.millrace.server.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.logging.Level;
import java.util.regex.Pattern;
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
    private final ChromeDriver driver;
    private final Set<String> seen = new TreeSet<>();
    private final Set<String> pressed = new TreeSet<>();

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
                .addArguments("--disable-dev-shm-usage", "--force-prefers-reduced-motion");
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
            List<WebElement> buttons = driver.findElements(
                    By.xpath("(//dialog | //body[not(//dialog)])//button[not(@disabled)][.='" + label + "']"));
            assertThat(buttons).as("buttons named %s", label).anyMatch(WebElement::isDisplayed);
            noteButtons();
            buttons.stream()
                    .filter(WebElement::isDisplayed)
                    .findFirst()
                    .orElseThrow()
                    .sendKeys(Keys.ENTER);
        });
        pressed.add(label);
    }

    /** Presses a button that asks first, and agrees. */
    void confirm(String label) {
        press(label);
        sees("dialog", label);
        press(label);
        patiently().until(() -> count("dialog") == 0);
    }

    /** Follows a link, and waits for the page with this heading. */
    void follow(String link, String heading) {
        patiently().untilAsserted(() -> driver.findElement(By.linkText(link)).sendKeys(Keys.ENTER));
        sees("h1", heading);
    }

    void type(String field, String text) {
        patiently().untilAsserted(() -> {
            WebElement box = driver.findElement(By.name(field));
            box.clear();
            box.sendKeys(text);
        });
    }

    /** Waits until an element shows all of these texts. */
    void sees(String selector, String... texts) {
        patiently().untilAsserted(() -> assertThat(text(selector)).contains(texts));
        noteButtons();
    }

    void seesNo(String selector, String text) {
        patiently().untilAsserted(() -> assertThat(text(selector)).doesNotContain(text));
    }

    void seesRows(int rows) {
        patiently().untilAsserted(() -> assertThat(count("tbody tr")).isEqualTo(rows));
    }

    int count(String selector) {
        return driver.findElements(By.cssSelector(selector)).size();
    }

    Object evaluate(String expression) {
        return driver.executeScript("return " + expression);
    }

    /** Returns the label of each button that has been on a page and was never pressed. */
    List<String> buttonsNeverPressed() {
        return seen.stream()
                .filter(label -> !label.isEmpty() && !pressed.contains(label))
                .toList();
    }

    /** Returns the uncaught errors and breaches of the content security policy since the last call. */
    List<String> complaints() {
        return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
                .map(LogEntry::getMessage)
                .filter(message -> !message.contains("the server responded with a status of 4"))
                .toList();
    }

    @Override
    public void close() {
        driver.quit();
    }

    private String text(String selector) {
        return driver.findElement(By.cssSelector(selector)).getText();
    }

    private void noteButtons() {
        ((List<?>) evaluate("[...document.querySelectorAll('button')].map(button => button.textContent)"))
                .forEach(label -> seen.add((String) label));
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
