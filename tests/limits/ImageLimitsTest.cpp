#include "tests/harness/widgets/Driving.h"
#include "ui/viewers/ResultView.h"

#include <QBuffer>
#include <sys/resource.h>

using namespace mcpdesk;
using namespace test::driving;

/// Only the window draws images, so this process stands in for the capped CLI of the other limits.
class ImageLimitsTest : public QObject {
    Q_OBJECT

private slots:
    void aHugeImageIsRefusedAndTheNextIsDrawn();
};

namespace {

json::Value imageBlock(const QByteArray &bytes)
{
    return json::Value::object(
        {{"type", "image"}, {"mimeType", "image/png"}, {"data", QString::fromLatin1(bytes.toBase64())}});
}

QByteArray plainPng(QSize size)
{
    QImage image(size, QImage::Format_Mono);
    image.fill(0);
    QBuffer buffer;
    image.save(&buffer, "png");
    return buffer.data();
}

} // namespace

void ImageLimitsTest::aHugeImageIsRefusedAndTheNextIsDrawn()
{
    // In colour, as scaling needs it, the first would take 1.6 GB.
    const json::Value blocks = json::Value::array({imageBlock(plainPng({20'000, 20'000})),
                                                   imageBlock(plainPng({1, 1}).leftJustified(qsizetype{33} << 20)),
                                                   imageBlock(plainPng({120, 40}))});
    constexpr rlim_t memoryBytes = rlim_t{384} << 20;
    constexpr rlim_t cpuSeconds = 15;
    const rlimit memory{memoryBytes, memoryBytes};
    const rlimit cpu{cpuSeconds, cpuSeconds};
    QVERIFY(setrlimit(RLIMIT_DATA, &memory) == 0 && setrlimit(RLIMIT_CPU, &cpu) == 0);

    ui::ResultView view;
    view.resize(600, 700);
    view.show();
    view.setResult({.value = json::Value::object({{"content", blocks}})});
    EVENTUALLY(labelsOf(view).contains("20000 × 20000 pixels"));
    EVENTUALLY(labelsOf(view).contains("Images over 32 MiB"));
    EVENTUALLY(labelsOf(view).contains("120 × 40"));
}

MCPDESK_TEST(ImageLimitsTest)
#include "ImageLimitsTest.moc"
