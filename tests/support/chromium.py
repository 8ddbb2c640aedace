"""Starting Chromium without what no test looks at, which halves its use of the processor."""

import shutil

PROGRAM = shutil.which("chromium") or shutil.which("chromium-browser")
SHELL = shutil.which("chromium-headless-shell")  # the same engine with no window, and quicker
FEATURES_OFF = [
    # Each window would start three more processes, for its address bar and as a spare.
    *("WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "SpareRendererForSitePerProcess"),
    *("PreloadTopChromeWebUI", "InitialWebUI", "WebUIReloadButton", "RenderDocument"),
    # Chromium reads only the last such list, so this one repeats Playwright's.
    *("AvoidUnnecessaryBeforeUnloadCheckSync", "AvoidCorsURLLoaderRestartOnRedirect"),
    *("DestroyProfileOnBrowserClose", "PaintHolding", "ThirdPartyStoragePartitioning"),
    *("HttpsUpgrades", "HttpsFirstBalancedModeAutoEnable", "SuppressFullscreenFromUnfocusedView"),
    *("AimEnabled", "LensOverlay", "MediaRouter", "NetworkTimeServiceQuerying"),
    *("OptimizationHints", "PreconnectToSearch"),
]
SWITCHES = [
    f"--disable-features={','.join(FEATURES_OFF)}",
    *("--disable-gpu", "--disable-software-rasterizer"),  # no emulated graphics card
    "--animation-duration-scale=0",  # of the browser's own buttons, not of pages
]


def launch(browser_type, *switches, program=PROGRAM):
    return browser_type.launch(executable_path=program, args=[*SWITCHES, *switches])
