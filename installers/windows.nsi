; The Windows installer. packager/windows.py defines PROGRAM, VERSION, SIZE_KB and OUTPUT, and writes the file TEXTS
; from the add-on's messages.

Target amd64-unicode
SetCompressor /SOLID lzma
SetCompressorDictSize 32
RequestExecutionLevel user
ManifestDPIAware true
ShowInstDetails nevershow
ShowUninstDetails nevershow

!include FileFunc.nsh
!include LogicLib.nsh
!include MUI2.nsh
!include WinVer.nsh
!include WordFunc.nsh

!define INSTALLED_APPS "Software\Microsoft\Windows\CurrentVersion\Uninstall\MailMind"
!define REGISTRATION "Software\Mozilla\NativeMessagingHosts\mailmind"
; host/mailmind/install/postponed.py writes these.
!define RUN_ONCE "Software\Microsoft\Windows\CurrentVersion\RunOnce"
!define REMOVAL "MailMind removes "

Name MailMind
OutFile "${OUTPUT}"
BrandingText "MailMind ${VERSION}"
VIProductVersion "${VERSION}.0"
VIAddVersionKey /LANG=0 ProductName MailMind
VIAddVersionKey /LANG=0 FileDescription "MailMind Setup"
VIAddVersionKey /LANG=0 FileVersion "${VERSION}"
VIAddVersionKey /LANG=0 LegalCopyright "MIT licence"

Var NextStep
Var ErasesData
Var EraseBox

!define MUI_ICON mailmind.ico
!define MUI_UNICON mailmind.ico
!define MUI_WELCOMEFINISHPAGE_BITMAP side.bmp
!define MUI_UNWELCOMEFINISHPAGE_BITMAP side.bmp

!define MUI_WELCOMEPAGE_TITLE "$(setup_title)"
!define MUI_WELCOMEPAGE_TEXT "$(setup_welcome)"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!define MUI_FINISHPAGE_TITLE "$(setup_done)"
!define MUI_FINISHPAGE_TEXT "$NextStep"
!insertmacro MUI_PAGE_FINISH

UninstPage custom un.AskAboutData un.NoteAnswer
!insertmacro MUI_UNPAGE_INSTFILES
!define MUI_FINISHPAGE_TITLE "$(setup_removed)"
!define MUI_FINISHPAGE_TEXT "$NextStep"
!insertmacro MUI_UNPAGE_FINISH

!include "${TEXTS}"

; The directory is emptied whole, so no option may name another.
!macro FixDirectory
  StrCpy $INSTDIR "$LOCALAPPDATA\Programs\MailMind"
!macroend

; Runs a program with no console window. Its status goes to $0, and what it printed to $1.
!macro Run COMMAND
  nsExec::ExecToStack '${COMMAND}'
  Pop $0
  Pop $1
!macroend

!macro Fail TEXT
  MessageBox MB_ICONSTOP "${TEXT}" /SD IDOK
  SetErrorLevel 1
  Quit
!macroend

; A program that has just ended, or a virus scanner, may hold files for a moment longer.
!macro RemoveProgram
  SetOutPath "$TEMP"
  ${For} $2 1 20
    RMDir /r "$INSTDIR"
    ${IfNot} ${FileExists} "$INSTDIR\*.*"
      ${Break}
    ${EndIf}
    Sleep 500
  ${Next}
!macroend

Function .onInit
  !insertmacro FixDirectory
  ${IfNot} ${AtLeastWin10}
    !insertmacro Fail "$(setup_old_windows)"
  ${EndIf}
  ${GetRoot} "$INSTDIR" $0
  ${DriveSpace} "$0\" "/D=F /S=K" $1
  ${If} $1 != ""
  ${AndIf} $1 L< ${SIZE_KB}
    !insertmacro Fail "$(setup_no_space)"
  ${EndIf}
FunctionEnd

Section
  SetDetailsPrint textonly
  DetailPrint "$(setup_copying)"
  SetDetailsPrint none
  ${If} ${FileExists} "$INSTDIR\*.*"
    !insertmacro Run '"$INSTDIR\python.exe" -I -m mailmind.install.program "$INSTDIR"'
    !insertmacro RemoveProgram
    ${If} ${FileExists} "$INSTDIR\python*.dll"
      !insertmacro Fail "$(setup_in_use)"
    ${EndIf}
  ${EndIf}

  SetOutPath "$INSTDIR"
  File /r "${PROGRAM}/*"
  File mailmind.ico
  WriteUninstaller "$INSTDIR\uninstall.exe"
  WriteRegStr HKCU "${INSTALLED_APPS}" DisplayName MailMind
  WriteRegStr HKCU "${INSTALLED_APPS}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${INSTALLED_APPS}" DisplayIcon "$INSTDIR\mailmind.ico"
  WriteRegStr HKCU "${INSTALLED_APPS}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${INSTALLED_APPS}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegStr HKCU "${INSTALLED_APPS}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
  WriteRegDWORD HKCU "${INSTALLED_APPS}" EstimatedSize ${SIZE_KB}
  WriteRegDWORD HKCU "${INSTALLED_APPS}" NoModify 1
  WriteRegDWORD HKCU "${INSTALLED_APPS}" NoRepair 1

  SetDetailsPrint textonly
  DetailPrint "$(setup_connecting)"
  SetDetailsPrint none
  SetOutPath "$TEMP"
  !insertmacro Run '"$INSTDIR\mailmind.exe" install --json'
  ${If} $0 != 0
    !insertmacro Fail "$(setup_failed)$\r$\n$\r$\n$1"
  ${EndIf}
  ${WordFind2X} $1 '"next_step": "' '"' +1 $0
  ${If} $0 == restart
    StrCpy $NextStep "$(setup_restart)"
  ${ElseIf} $0 == turn-on
    StrCpy $NextStep "$(setup_turn_on)"
  ${Else}
    StrCpy $NextStep "$(setup_no_profile)"
  ${EndIf}
SectionEnd

Function un.onInit
  !insertmacro FixDirectory
  ${GetParameters} $0
  ClearErrors
  ${GetOptions} $0 /DATA $1
  ${IfNot} ${Errors}
    StrCpy $ErasesData ${BST_CHECKED}
  ${EndIf}
FunctionEnd

Function un.AskAboutData
  !insertmacro MUI_HEADER_TEXT "$(setup_remove)" ""
  nsDialogs::Create 1018
  Pop $0
  ${NSD_CreateLabel} 0 0 100% 70u "$(setup_remove_text)"
  Pop $0
  ${NSD_CreateCheckbox} 0 75u 100% 24u "$(setup_erase)"
  Pop $EraseBox
  ${NSD_SetState} $EraseBox $ErasesData
  nsDialogs::Show
FunctionEnd

Function un.NoteAnswer
  ${NSD_GetState} $EraseBox $ErasesData
FunctionEnd

Section Uninstall
  SetDetailsPrint none
  SetOutPath "$TEMP"
  ${If} $ErasesData == ${BST_CHECKED}
    !insertmacro Run '"$INSTDIR\mailmind.exe" uninstall --keep-program --data'
    ${If} $0 != 0
      !insertmacro Fail "$(setup_not_erased)$\r$\n$\r$\n$1"
    ${EndIf}
    StrCpy $NextStep "$(setup_removed_all)"
  ${Else}
    ; A program that is too damaged to run is removed all the same.
    !insertmacro Run '"$INSTDIR\mailmind.exe" uninstall --keep-program'
    StrCpy $NextStep "$(setup_removed_kept)"
  ${EndIf}
  !insertmacro RemoveProgram
  DeleteRegKey HKCU "${REGISTRATION}"
  DeleteRegKey HKCU "${INSTALLED_APPS}"
  ${If} ${Silent}
    Call un.RemoveHeldAddons
  ${EndIf}
SectionEnd

Function un.onGUIEnd
  Call un.RemoveHeldAddons
FunctionEnd

; Stays, with no window, until Thunderbird lets go of the add-on or a new installation takes the job back.
Function un.RemoveHeldAddons
  StrLen $3 "${REMOVAL}"
  ${Do}
    StrCpy $4 "none left"
    ${For} $0 0 999
      EnumRegValue $1 HKCU "${RUN_ONCE}" $0
      ${IfThen} $1 == "" ${|} ${Break} ${|}
      StrCpy $2 $1 $3
      ${If} $2 == "${REMOVAL}"
        StrCpy $4 "look again"
        StrCpy $2 $1 "" $3
        Delete $2
        ${IfNotThen} ${FileExists} $2 ${|} DeleteRegValue HKCU "${RUN_ONCE}" $1 ${|}
      ${EndIf}
    ${Next}
    Sleep 250
  ${LoopUntil} $4 == "none left"
FunctionEnd
